// A variable that a program and its library both define is one variable, on the device too. With -DLIBRARY
// this is the library.
#pragma omp declare target
inline int counter = 1;
inline int table[8];
int from_archive = 2;

template <typename T> struct tally {
    static T total;
};
template <typename T> T tally<T>::total = 3;

inline int &calls()
{
    static int count = 4;
    return count;
}
#pragma omp end declare target

extern int linked[2];
#pragma omp declare target link(linked)

const int *bump();

#ifdef LIBRARY
const int *bump()
{
    const int *place = nullptr;
#pragma omp target map(linked)
    linked[1] += 10;
#pragma omp target teams distribute parallel for map(place)
    for (int i = 0; i < 8; i++) {
        table[i] += i;
        if (i == 0)
            counter += 10, from_archive += 10, tally<int>::total += 10, calls() += 10, place = &table[5];
    }
    return place;
}
#else
#include <omp.h>

#include "expect.h"

int linked[2] = {0, 5};

int main()
{
    int got[5] = {};
    counter = table[7] = 100;
#pragma omp target update to(counter, table)
    expect_true(bump() == omp_get_mapped_ptr(&table[5], omp_get_default_device()));
#pragma omp target map(got)
    got[0] = counter, got[1] = table[7], got[2] = from_archive, got[3] = tally<int>::total, got[4] = calls();
    const int want[] = {110, 107, 12, 13, 14};
    for (int i = 0; i < 5; i++)
        expect("got", i, got[i], want[i]);
#pragma omp target map(linked)
    linked[1] += 100;
    expect_equal(linked[1], 115);
    return expect_status();
}
#endif
