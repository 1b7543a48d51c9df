// The same in C++, where overloads, namespaces and the standard library's names come into it.
#include <algorithm>
#include <cmath>
#include <complex>
#include <new>

#include "own_names.c" // NOLINT(bugprone-suspicious-include)

namespace
{

namespace geometry
{
struct point {
    int x;
};

int rnorm(point p, int scale)
{
    return p.x * scale;
}
} // namespace geometry

template <typename T> int by_argument(T value)
{
    return rnorm(value, 2);
}

struct check {
    check() noexcept
    {
        using std::min;
        double got[4] = {}, four = 4;
#pragma omp target map(got)
        {
            got[0] = by_argument(geometry::point{21});
            got[1] = min(2.5, four) + sizeof(std::pow(2.0F, 2));
            got[2] =
                std::abs(std::sqrt(std::complex<double>(-four, 0))) + std::norm(std::complex<float>(3, 4));
            got[3] = std::lround(static_cast<float>(four) * 1e30F) == __LONG_MAX__;
        }
        expect_equal(got[0], 42);
        expect_equal(got[1], 10.5);
        expect_equal(got[2], 27);
        expect_equal(got[3], 1);
    }
} const before_main;

} // namespace
