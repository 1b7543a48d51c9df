// Members and references in the clauses that make private copies, and copies for deferred regions.
#include "expect.h"

namespace
{

enum { N = 100 };

struct pair {
    int first, second;
};

class walker
{
    long unused = 0;
    int step = 41, last = 0, line = 5, sum = 1000, found = -1;
    double real = 2.5;
    int *cells;
    pair both = {1, 2};

  public:
    explicit walker(int *values) : cells(values) {}

    void first_values()
    {
        double got[3] = {};
        int &alias = step;
#pragma omp target firstprivate(step, real, cells, both) map(got[0])
        got[0] = step++ + real + 3 * (cells != nullptr) + both.second++;
#pragma omp target teams distribute parallel for firstprivate(step, real) map(got[1])
        for (int i = 0; i < 1; i++)
            got[1] = step++ + real;
#pragma omp target firstprivate(alias) map(got[2])
        got[2] = alias++;
        expect_equal(got[0], 48.5);
        expect_equal(got[1], 43.5);
        expect_equal(got[2], 41);
        expect_equal(step + both.second + unused, 43);
    }

    void last_values()
    {
#pragma omp target teams distribute parallel for lastprivate(last, real, both)
        for (int i = 0; i < N; i++)
            last = i + step, real = i / 2.0, both = {i, -i};
        expect_equal(last + real + both.second, 90.5);
#pragma omp target parallel for firstprivate(last) lastprivate(last) linear(line : 2) reduction(+ : sum) \
    num_threads(1) nowait
        for (int i = 0; i < N; i++)
            last++, sum += line, line += 2;
#pragma omp taskwait
        expect_equal(last, 240);
        expect_equal(line, 205);
        expect_equal(sum, 11400);
#pragma omp target simd lastprivate(last)
        for (int i = 0; i < N; i++)
            last = i;
        expect_equal(last, 99);
    }

    void in_order()
    {
        int sums[N];
        sum = 7;
#pragma omp target parallel for lastprivate(conditional : found)
        for (int i = 0; i < N; i++)
            if (cells[i] % 30 == 0)
                found = i;
#pragma omp target map(sum, sums)
#pragma omp parallel for reduction(inscan, + : sum)
        for (int i = 0; i < N; i++) {
            sum += i;
#pragma omp scan inclusive(sum)
            sums[i] = sum;
        }
        expect_equal(found, 90);
        expect_equal(sums[3] + sum, 13 + 4957);
    }
};

int global_result;

void last_values_of_variables(int on_device)
{
    int i = 0, last = -1, line = 5, array[2] = {}, *pointer = nullptr;
#pragma omp target teams distribute parallel for lastprivate(i, last, array, \
                                                                 global_result) if (target : on_device)
    for (i = 0; i < N; i++)
        last = array[1] = global_result = i;
    expect_equal(i + last + array[1] + global_result, 397);
#pragma omp target teams distribute lastprivate(last) nowait if (on_device)
    for (int k = 0; k < N; k++)
        last = 2 * k;
#pragma omp taskwait
    expect_equal(last, 198);
#pragma omp target simd linear(line : 3) lastprivate(pointer) if (target : on_device)
    for (int k = 0; k < N; k++)
        line += 3, pointer = reinterpret_cast<int *>(sizeof k * k);
    expect_equal(line + reinterpret_cast<long>(pointer), 305 + 396);
}

void counters_of_a_triangle(int rows)
{
    int i = 0, j = 0, k = 0, cells = 0;
#pragma omp target teams distribute parallel for collapse(3) lastprivate(k, j, i) reduction(+ : cells)
    for (i = 0; i < rows; i++)
        for (j = 0; j <= i; j++)
            for (k = i; k < 12; k++)
                cells++;
    expect_equal(1000000 * cells + 10000 * i + 100 * j + k, 100040412);
#pragma omp target parallel for simd collapse(2) lastprivate(j)
    for (int row = rows; row > 0; row--)
        for (j = row; j < 7; j++)
            ;
    expect_equal(j, 7);
}

void deferred()
{
    enum { JOBS = 8 };
    double got[JOBS] = {};
    pair job = {};
    int array[2] = {};
    _Complex double number = 0;
#pragma omp target data map(got)
    {
        for (int k = 0; k < JOBS; k++) {
            job = {k, 10 * k}, array[1] = 100 * k, number = 1000 * k;
#pragma omp target teams num_teams(1) nowait firstprivate(job, array) depend(inout : got)
            got[job.first] = job.second + array[1] + __real__ number;
        }
        job = {}, array[1] = 0, number = 0;
#pragma omp taskwait
    }
    for (int k = 0; k < JOBS; k++)
        expect("got", k, got[k], 1110 * k);
}

struct wide {
    long first, last;
};

class tasks_of_members
{
    wide start = {3, 4};
    int last = 0;

  public:
    void run()
    {
        long got[6] = {};
#pragma omp target map(got, start, last)
#pragma omp taskloop shared(got) firstprivate(start) lastprivate(last) num_tasks(3)
        for (int i = 0; i < 6; i++) {
            got[i] = start.last + i;
            last = 10 * i;
        }
        for (int i = 0; i < 6; i++)
            expect("got", i, got[i], 4 + i);
        expect_equal(last, 50);
    }
};

void last_values_of_an_array(wide (&pairs)[3])
{
#pragma omp target teams distribute parallel for lastprivate(pairs)
    for (int i = 0; i < 24; i++)
        for (int k = 0; k < 3; k++)
            pairs[k] = {i, k};
    for (int k = 0; k < 3; k++)
        expect("pairs", k, pairs[k].first + pairs[k].last, 23 + k);
}

// What these refer to is larger than a pointer.
void copies_through_references(__int128 &number, wide &pair)
{
    long got[4] = {};
#pragma omp target map(got, number)
#pragma omp parallel for firstprivate(number)
    for (int i = 0; i < 4; i++)
        got[i] = static_cast<long>(number >> 64) + static_cast<long>(number);
    for (int i = 0; i < 4; i++)
        expect("got", i, got[i], 12);
#pragma omp target teams distribute parallel for lastprivate(pair)
    for (int i = 0; i < 24; i++)
        pair = {i, -i};
    expect_equal(pair.first, 23);
    expect_equal(pair.last, -23);
}

void objects_in_task_loops()
{
    wide pairs[2] = {};
    pairs[1].last = 4;
    long got[4] = {};
    [&] {
#pragma omp target map(got, pairs)
#pragma omp taskloop shared(got) firstprivate(pairs) num_tasks(4)
        for (int i = 0; i < 4; i++)
            got[i] += pairs[1].last++;
    }();
#pragma omp taskloop shared(got) firstprivate(pairs) num_tasks(4)
    for (int i = 0; i < 4; i++)
        got[i] += pairs[1].last++;
#pragma omp target map(got, pairs)
#pragma omp parallel masked taskloop shared(got) firstprivate(pairs) num_tasks(4)
    for (int i = 0; i < 4; i++)
        got[i] += pairs[1].last;
    for (int i = 0; i < 4; i++)
        expect("got", i, got[i], 12);
    expect_equal(pairs[1].last, 4);
}

} // namespace

int main()
{
    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    walker object(values);
#pragma omp target data map(to : values)
    {
        object.first_values();
        object.last_values();
        object.in_order();
    }
    last_values_of_variables(0);
    last_values_of_variables(1);
    counters_of_a_triangle(4);
    deferred();
    __int128 number = (static_cast<__int128>(5) << 64) + 7;
    wide pair = {};
    copies_through_references(number, pair);
    tasks_of_members().run();
    wide pairs[3] = {};
    last_values_of_an_array(pairs);
    objects_in_task_loops();
    return expect_status();
}
