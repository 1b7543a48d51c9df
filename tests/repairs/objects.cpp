// What a region of C++ uses without a clause for it: `*this`, pointer and reference members, and captures.
#include <omp.h>

#include "expect.h"

namespace
{

enum { N = 8 };

template <typename Body> void for_all(Body body)
{
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
        body(i);
}

template <typename Body> void for_all_later(const Body &body)
{
#pragma omp target teams distribute parallel for firstprivate(body) nowait
    for (int i = 0; i < N; i++)
        body(i);
}

struct first_base {
    long unused = 0;
    int step = 3;
};

struct second_base {
    int *inherited = nullptr;
};

// NOLINTBEGIN(misc-non-private-member-variables-in-classes)
template <typename T> struct field : first_base, second_base {
    int count = N, calls = 0, limit = 5;
    T *data;
    T *&referred;
    T &scalar;

    field(T *&values, T &one) : data(values), referred(values), scalar(one)
    {
        inherited = values;
    }

    [[nodiscard]] T term(int i) const
    {
        return i * step;
    }

    void through_pointers()
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < count; i++)
            data[i] += 1, this->inherited[i] += 10, referred[i] += scalar;
    }

    void through_method()
    {
#pragma omp target map(to : limit)
        for (int i = 0; i < count; i++)
            data[i] += term(i), calls++, limit++;
    }

    void through_lambdas()
    {
        for_all([this](int i) { data[i] += term(1); });
        for_all([*this](int i) { data[i] += count; });
    }

    void without_copying_back()
    {
        int seen = 0;
#pragma omp target map(to : *this) map(from : seen)
        seen = calls += term(1);
        expect_true(seen != calls);
    }

    T *on_device()
    {
        T *address = nullptr;
#pragma omp target data use_device_addr(data[0 : count])
        address = &data[1];
        return address;
    }
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

void methods()
{
    int values[N] = {}, *pointer = values, hundred = 100;
    field<int> object(pointer, hundred);
#pragma omp target data map(values)
    {
        object.through_pointers();
        object.through_method();
#pragma omp target data map(to : object)
        object.through_pointers();
        object.through_lambdas();
        object.without_copying_back();
        expect_true(object.on_device() == omp_get_mapped_ptr(values + 1, omp_get_default_device()));
        expect_equal(values[1], 0);
    }
    for (int i = 0; i < N; i++)
        expect("values", i, values[i], 233 + 3 * i);
    expect_equal(100 * object.calls + object.limit, 805);
    expect_true(object.data == values && pointer == values);
}

void lambdas()
{
    int values[N] = {}, unmapped[N] = {}, *pointer = values, scale = 2;
    const auto inner = [&](int i) { pointer[i] += scale; };
    const auto copying = [=](int i) { pointer[i] += 10; };
#pragma omp target data map(values)
    {
        for_all([&](int i) { inner(i), unmapped[i] = i; });
        for_all([=](int i) { inner(i), copying(i); });
        for_all_later([&, copying](int i) { copying(i), values[i] += 100; });
#pragma omp taskwait
#pragma omp target
        inner(0);
        expect_equal(values[1], 0);
    }
    for (int i = 0; i < N; i++)
        expect("values", i, values[i] + 1000 * unmapped[i], 124 + 2 * (i == 0) + 1000 * i);
}

void lambda_in_scope()
{
    int total = 0, step = 2;
    const auto add = [&] { total += step; };
#pragma omp target
    add();
#pragma omp target teams num_teams(1) nowait
    add(), total += 10 * step;
#pragma omp taskwait
    expect_equal(total, 24);

    static const int table[] = {5, 6};
    const auto look_up = [](auto i) { return table[i]; };
    for_all([&](int i) {
        if (i == 1)
            total = 10 * table[i] + look_up(i - 1);
    });
    expect_equal(total, 65);
}

struct pair {
    int first, second;
};

struct view {
    int step;
    int &value, &again;
    int (&array)[4];
    pair &both;
};

void references()
{
    int x = 5, array[4] = {1, 2, 3, 4};
    pair both = {6, 7};
    view v = {3, x, x, array, both}, *p = &v;
#pragma omp target map(v.again, v.value) map(to : v.step)
    v.value += v.step, v.again += v.step;
    expect_equal(x, 11);
#pragma omp target map(p->array[1 : 2], p->both.second, p->again)
    p->array[2] += p->both.second++ + p->again;
    expect_equal(100 * array[2] + both.second, 2108);
#pragma omp target enter data map(to : v.value)
#pragma omp target map(v.value)
    v.value++;
    expect_equal(x, 11);
#pragma omp target update from(v.value)
    expect_equal(x, 12);
#pragma omp target exit data map(release : v.value)
    expect_true(!omp_target_is_present(&x, omp_get_default_device()));
#pragma omp target
    v.value -= 2;
    expect_equal(x, 10);
#pragma omp target data map(both)
    {
#pragma omp target
        v.both.first += v.value;
        expect_equal(both.first, 6);
    }
    expect_equal(both.first, 16);
}

} // namespace

int main()
{
    methods();
    lambdas();
    lambda_in_scope();
    references();
    return expect_status();
}
