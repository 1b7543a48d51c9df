// Objects passed by value: C++ needs some of them in place, and C needs a copy of all.
#include <memory>
#include <vector>

#include "cases.h"

extern "C" {
#include "object_arguments.h"

int drain_in_cxx(triple numbers)
{
    int sum = numbers.first + numbers.second + numbers.third;
    numbers.first = 0;
    return sum + numbers.first;
}
}

namespace
{

constexpr int N = 70;

class self_pointing
{
    int value = 0, *place = &value;

  public:
    self_pointing() = default;
    self_pointing(const self_pointing &other) : value(other.value) {}
    self_pointing &operator=(const self_pointing &) = delete;

    int add(int amount)
    {
        *place += amount;
        return value;
    }
};

int add_through_pointer(self_pointing object, int amount)
{
    return object.add(amount);
}

std::unique_ptr<int> incremented(std::unique_ptr<int> owner)
{
    ++*owner;
    return owner;
}

int length_when_grown(std::vector<int> numbers, int more)
{
    numbers.resize(numbers.size() + more);
    return static_cast<int>(numbers.size());
}

void objects_stay_in_place()
{
    int pointed[N], owned[N], lengths[N];
#pragma omp target parallel for map(from : pointed, owned, lengths)
    for (int i = 0; i < N; i++) {
        self_pointing object;
        int (*volatile add)(self_pointing, int) = add_through_pointer;
        pointed[i] = add_through_pointer(object, i) + add(object, 1) + object.add(0);
        owned[i] = *incremented(std::make_unique<int>(i));
        std::vector<int> numbers(2);
        lengths[i] = length_when_grown(numbers, i) + static_cast<int>(numbers.size());
    }
    for (int i = 0; i < N; i++) {
        expect("pointed", i, pointed[i], i + 1);
        expect("owned", i, owned[i], i + 1);
        expect("lengths", i, lengths[i], i + 4);
    }
}

void plain_structs_are_copied()
{
    int from_c[N], from_cxx[N];
#pragma omp target parallel for map(from : from_c, from_cxx)
    for (int i = 0; i < N; i++) {
        from_c[i] = drain_from_c(i % 2 ? drain_in_c : drain_in_cxx, i);
        triple numbers = {i, 1, 2};
        from_cxx[i] = drain_in_c(numbers) + drain_in_cxx(numbers) + numbers.first;
    }
    for (int i = 0; i < N; i++) {
        expect("from_c", i, from_c[i], 4 * i + 9);
        expect("from_cxx", i, from_cxx[i], 3 * i + 6);
    }
}

} // namespace

int main(int argc, char **argv)
{
    const test_case cases[] = {CASE(objects_stay_in_place), CASE(plain_structs_are_copied)};
    return RUN_CASES(cases, argc, argv);
}
