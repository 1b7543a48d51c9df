/* What C++ adds to mapping: `this`, references, lambdas, and globals with constructors. */
#include "cases.h"
#include "device_access.h"

#pragma omp begin declare target
namespace
{
int is_host() noexcept
{
    return omp_is_initial_device();
}
} // namespace

int was_set_on_host = 10 + is_host();
#pragma omp end declare target

namespace
{

constexpr int N = 4;

template <typename T> class Buffer
{
  public:
    explicit Buffer(T *storage) : data(storage)
    {
#pragma omp target enter data map(to : this[ : 1], data[ : N])
    }
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer()
    {
#pragma omp target exit data map(from : data[ : N]) map(release : this[ : 1])
    }

    void scale()
    {
#pragma omp target
        for (int i = 0; i < N; i++)
            data[i] *= factor;
    }

  private:
    T factor = 3;
    T *data;
};

void an_object_maps_itself()
{
    int values[N] = {1, 2, 3, 4};
    {
        Buffer<int> buffer(values);
        buffer.scale();
        buffer.scale();
        expect_equal(values[1], 2);
    }
    expect_equal(values[1], 18);
    expect_true(!is_present(values));
}

void references_map_what_they_refer_to()
{
    int x = 1, values[N] = {0};
    int *pointer = values;
    int *&alias = pointer;
    struct {
        int &member;
    } holder{x};
#pragma omp target map(holder.member, alias[1 : 2])
    alias[2] = ++holder.member;
    expect_equal(x, 2);
    expect_equal(values[2], 2);
    expect_true(pointer == values && &holder.member == &x);
}

template <typename Body> void for_each_index(Body body)
{
#pragma omp target
    for (int i = 0; i < N; i++)
        body(i);
}

void lambdas_capture_device_storage()
{
    int values[N] = {0}, sum = 0;
    int *pointer = values;
#pragma omp target data map(values, sum)
    {
        for_each_index([pointer, &sum](int i) { pointer[i] = sum += i; });
        expect_equal(values[N - 1] + sum, 0);
    }
    expect_equal(values[N - 1], 6);
    expect_equal(sum, 6);
}

template <typename Body> long result_of_mapped(Body body)
{
    long result = 0;
#pragma omp target map(to : body) map(from : result)
    result = body();
    return result;
}

template <typename Number> class Holder
{
  public:
    explicit Holder(Number first) : number(first) {}

    Number add_indices()
    {
#pragma omp target data map(this[ : 1])
        for_each_index([this](int i) { number += i; });
        return number;
    }

    long read_through_this()
    {
        long result = 0;
#pragma omp target data map(to : this[ : 1])
        result = result_of_mapped([this] { return number; });
        return result;
    }

    long read_from_copy()
    {
        return result_of_mapped([*this] { return number; });
    }

  private:
    Number number;
};

void lambdas_capture_this()
{
    expect_equal(Holder<long>(10).add_indices(), 16);
    expect_equal(Holder<long>(6).read_through_this(), 6);
    expect_equal(Holder<long>(7).read_from_copy(), 7);
    expect_equal(Holder<short>(8).read_from_copy(), 8);
}

void the_device_constructs_its_own_globals()
{
    expect_equal(was_set_on_host, 11);
    was_set_on_host = -1;
    expect_equal(on_device(&was_set_on_host), 10);
}

} // namespace

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(an_object_maps_itself),
        CASE(references_map_what_they_refer_to),
        CASE(lambdas_capture_device_storage),
        CASE(lambdas_capture_this),
        CASE(the_device_constructs_its_own_globals),
    };
    return RUN_CASES(cases, argc, argv);
}
