// C++ on the device: virtual calls, lambdas, templates, constructors and the parts of the library that work
// there.
#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <numeric>
#include <omp.h>
#include <tuple>
#include <vector>

#include "cases.h"

#pragma omp begin declare target
int destroyed;
#pragma omp end declare target

namespace
{

constexpr int N = 150;

#pragma omp begin declare target
struct Named {
    virtual ~Named() = default;
    virtual int letter() const
    {
        return '?';
    }
};

struct Shape {
    virtual ~Shape()
    {
#pragma omp atomic
        destroyed++;
    }
    virtual int area() const = 0;
};

class Square : public Shape
{
    int side;

  public:
    explicit Square(int length) : side(length) {}
    int area() const override
    {
        return side * side;
    }
};

// Its second base is reached through a thunk.
class Frame : public Named, public Shape // NOLINT(misc-multiple-inheritance)
{
    std::unique_ptr<Shape> outer, inner;

  public:
    explicit Frame(int length) : outer(new Square(length + 1)), inner(new Square(length)) {}
    int area() const override
    {
        return outer->area() - inner->area();
    }
    int letter() const override
    {
        return 'F';
    }
};

class Powers
{
    std::array<int, 8> values{};

  public:
    int operator[](int exponent) const
    {
        return values[exponent];
    }
    explicit Powers(int base) noexcept
    {
        int power = 1;
        for (int &value : values)
            value = power, power *= base;
    }
};

Powers powers_of_three(3);
#pragma omp end declare target

void virtual_calls()
{
    Shape *shapes[N];
    int got[N];
#pragma omp target data map(alloc : shapes)
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++)
            shapes[i] = i % 3 ? static_cast<Shape *>(new Square(i)) : new Frame(i);
#pragma omp target teams distribute parallel for map(from : got)
        for (int i = 0; i < N; i++) {
            int (Shape::*measure)() const = &Shape::area;
            got[i] = (shapes[i]->*measure)();
            if (i % 3 == 0)
                got[i] += static_cast<Named *>(static_cast<Frame *>(shapes[i]))->letter();
            delete shapes[i];
        }
    }
#pragma omp target update from(destroyed)
    for (int i = 0; i < N; i++)
        expect("got", i, got[i], i % 3 ? i * i : 2 * i + 1 + 'F');
    expect_equal(destroyed, N + 2 * (N / 3.0));
}

template <typename Body> void for_all(int count, Body body)
{
#pragma omp target teams distribute parallel for firstprivate(body)
    for (int i = 0; i < count; i++)
        body(i);
}

template <typename T, typename Term> T sum_over(int count, const Term &term)
{
    T sum{};
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : term)
    for (int i = 0; i < count; i++)
        sum += term(i);
    return sum;
}

// The way of Kokkos and RAJA: the kernel is a template, and its body a lambda that holds device pointers.
void lambdas()
{
    auto *cells = static_cast<double *>(omp_target_alloc(N * sizeof(double), omp_get_default_device()));
    double scale = 0.5;
    std::array<int, 3> offsets = {10, 20, 30};
    for_all(N, [=](int i) {
        int calls = 0;
        auto scaled = [&](auto x) { return calls++, x * scale; };
        cells[i] = scaled(i) + offsets[i % 3];
        cells[i] += calls + powers_of_three[i % 2 + 1];
    });
    expect_equal(sum_over<double>(N, [=](int i) { return cells[i]; }), N * (N - 1) / 4.0 + (20 + 1 + 6) * N);
    omp_target_free(cells, omp_get_default_device());
}

class Polynomial
{
    std::vector<float> storage;
    float *coefficients;
    int count;

  public:
    Polynomial(std::initializer_list<float> list)
        : storage(list), coefficients(storage.data()), count(static_cast<int>(list.size()))
    {
    }
    float at(float x) const
    {
        return std::accumulate(coefficients, coefficients + count, 0.0f,
                               [x](float sum, float coefficient) { return sum * x + coefficient; });
    }
    void tabulate(float *table) const
    {
#pragma omp target teams distribute parallel for map(to : coefficients[0 : count], count) \
    map(from : table[0 : N])
        for (int i = 0; i < N; i++)
            table[i] = at(static_cast<float>(i));
    }
};

void member_functions()
{
    const Polynomial polynomial{2, -3, 5};
    float table[N];
    polynomial.tabulate(table);
    for (int i = 0; i < N; i++)
        expect("table", i, table[i], 2 * i * i - 3 * i + 5);
}

template <typename T> std::complex<T> wander(int i)
{
    std::complex<T> z = std::polar<T>(1 + T(i) / N, T(i) / 10), w(T(0.5), T(i % 7));
    return std::exp(z) * std::conj(w) / (z + T(3)) + std::sqrt(w) + std::log(z) + std::pow(z, 3) +
           std::sin(z) + std::abs(w) + std::arg(w) + std::norm(z) + std::pow(z, w / T(8)) + std::tanh(w);
}

#pragma omp declare reduction(+ : std::complex<double> : omp_out += omp_in)

void complex_numbers()
{
    std::complex<float> singles[N];
    std::complex<double> doubles[N], sum;
#pragma omp target teams distribute parallel for map(from : singles, doubles) reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        singles[i] = wander<float>(i);
        doubles[i] = wander<double>(i);
        sum += std::complex<double>(i, 1) * std::complex<double>(0, 1);
    }
    for (int i = 0; i < N; i++) {
        expect("singles", i, std::abs(singles[i] - wander<float>(i)) < 1e-4f, true);
        expect("doubles", i, std::abs(doubles[i] - wander<double>(i)) < 1e-12, true);
    }
    expect_equal(sum.real(), -N);
    expect_equal(sum.imag(), N * (N - 1) / 2.0);
}

double use_library(int seed)
{
    std::array<int, 24> values{};
    std::iota(values.begin(), values.end(), seed);
    std::transform(values.begin(), values.end(), values.begin(), [](int x) { return x * x * 31 % 97; });
    std::sort(values.begin(), values.end());
    std::rotate(values.begin(), values.begin() + seed % 5, values.begin() + 5);
    auto [least, most] = std::minmax_element(values.begin(), values.end());
    auto [a, b] = std::make_tuple(*least, std::clamp(*most - seed, 3, 60));
    std::swap(a, b);
    std::unique_ptr<double[]> heap(new double[seed % 4 + 1]());
    heap[seed % 4] = std::pow(seed, 2) + std::abs(-0.5f) + std::floor(std::sqrt(seed)) + std::fmod(seed, 7.0);
    return heap[seed % 4] + 1000 * a + b + values[0] + std::isnan(std::numeric_limits<float>::quiet_NaN()) +
           static_cast<double>(std::lower_bound(values.begin() + 5, values.end(), 50) - values.begin());
}

void standard_library()
{
    double got[N];
    std::atomic<int> count(0);
    std::atomic<int> *counter = &count;
#pragma omp target teams distribute parallel for map(from : got) map(counter[0 : 1])
    for (int i = 0; i < N; i++) {
        got[i] = use_library(i);
        counter->fetch_add(2);
    }
    for (int i = 0; i < N; i++)
        expect("got", i, got[i], use_library(i));
    expect_equal(count.load(), 2 * N);
}

class Counted
{
    int *alive;

  public:
    explicit Counted(int *counter) : alive(counter)
    {
        __atomic_fetch_add(alive, 1, __ATOMIC_RELAXED);
    }
    Counted(const Counted &other) : Counted(other.alive) {}
    Counted &operator=(const Counted &) = delete;
    ~Counted()
    {
        __atomic_fetch_sub(alive, 1, __ATOMIC_RELAXED);
    }
    int population() const
    {
        return __atomic_load_n(alive, __ATOMIC_RELAXED);
    }
};

void private_objects()
{
    int alive = 0, during = 0;
#pragma omp target teams num_teams(1) thread_limit(50) map(alive, during)
    {
        const Counted original(&alive);
#pragma omp parallel firstprivate(original)
        {
#pragma omp barrier
#pragma omp single
            during = original.population();
        }
    }
    expect_equal(during, 51);
    expect_equal(alive, 0);
}

struct alignas(256) Page {
    int number;
};

// A target region that named std::nothrow itself would map it.
Page *try_new_pages(size_t count)
{
    return new (std::nothrow) Page[count]();
}

void forms_of_new()
{
    int got[N];
    size_t too_many = size_t{1} << 50;
#pragma omp target teams distribute parallel for map(from : got)
    for (int i = 0; i < N; i++) {
        const std::unique_ptr<Page> page(new Page{i});
        const std::unique_ptr<Page[]> pages(try_new_pages(2)), refused(try_new_pages(too_many));
        auto addresses = reinterpret_cast<uintptr_t>(page.get()) | reinterpret_cast<uintptr_t>(pages.get());
        got[i] = pages && !refused && addresses % alignof(Page) == 0 ? page->number + pages[1].number : -1;
    }
    for (int i = 0; i < N; i++)
        expect("got", i, got[i], i);
}

void growing_vectors()
{
    int got[N];
#pragma omp target teams distribute parallel for map(from : got)
    for (int i = 0; i < N; i++) {
        std::vector<int> numbers(2, i);
        for (int more = 0; more < i % 5; more++)
            numbers.push_back(1);
        got[i] = std::accumulate(numbers.begin(), numbers.end(), numbers.at(1));
    }
    for (int i = 0; i < N; i++)
        expect("got", i, got[i], 3 * i + i % 5);
}

void library_types_that_could_throw()
{
    unsigned long bits = 3;
    long owners = 0;
#pragma omp target map(bits, owners)
    {
        bits = std::bitset<100>().set(bits).to_ulong();
        auto first = std::make_shared<int>(4), second = std::make_shared<int>(0);
        second = first;
        owners = second.use_count();
    }
    expect_equal(bits, 8);
    expect_equal(owners, 2);
}

void objects_of_tasks()
{
    long owners[2] = {0};
#pragma omp target map(owners)
    {
        auto shared = std::make_shared<int>(4);
#pragma omp task firstprivate(shared) shared(owners)
        owners[0] = shared.use_count();
#pragma omp taskwait
        owners[1] = shared.use_count();
    }
    expect_equal(owners[0], 2);
    expect_equal(owners[1], 1);
}

} // namespace

int main(int argc, char **argv)
{
    const test_case cases[] = {
        CASE(virtual_calls),   CASE(lambdas),          CASE(member_functions),
        CASE(complex_numbers), CASE(standard_library), CASE(private_objects),
        CASE(forms_of_new),    CASE(growing_vectors),  CASE(library_types_that_could_throw),
        CASE(objects_of_tasks)};
    return RUN_CASES(cases, argc, argv);
}
