// C++ has more ways to keep a declare-target variable's name inside its file or library.
#include "expect.h"

#pragma omp declare target
namespace
{
struct pair {
    int first = 1, second = 2;
};
pair unnamed;
template <typename T> T of_type = 1;
struct holder {
    static int member;
};
int holder::member = 1;
} // namespace
inline int everywhere = 1;
#pragma omp end declare target

namespace
{
template <typename T> T round_trip(T value)
{
    of_type<T> = value;
#pragma omp target update to(of_type<T>)
#pragma omp target
    of_type<T> *= 2;
#pragma omp target update from(of_type<T>)
    return of_type<T>;
}
} // namespace

int main()
{
    int got = 0;
    unnamed.second = 20, holder::member = 300, everywhere = 4000;
#ifndef __clang_analyzer__ // clang-tidy runs without the plugin
    [[omp::directive(target update to(unnamed.second, holder::member, everywhere))]];
#endif
#pragma omp target map(from : got)
    got = unnamed.first + unnamed.second + holder::member + everywhere;
    expect_equal(got, 4321);
    expect_equal(round_trip(4), 8);
    expect_equal(round_trip(1.5), 3);
    return expect_status();
}
