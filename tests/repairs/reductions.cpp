// Reductions whose private copies cannot be passed between lanes as words.
#include <initializer_list>
#include <omp.h>

#include "cases.h"

namespace
{

enum { N = 900, TEAMS = 5, THREADS = 70 };

template <typename Element, int length> void count_classes()
{
    Element counts[length] = {};
#pragma omp target teams distribute parallel for reduction(+ : counts) num_teams(TEAMS) thread_limit(THREADS)
    for (int i = 0; i < 20 * length; i++)
        counts[i % length] += 1 + i % length % 3;
    for (int k = 0; k < length; k++)
        expect("counts", k, static_cast<long>(counts[k]), 20L * (1 + k % 3));
}

void arrays_of_odd_sizes()
{
    count_classes<short, 3>();
    count_classes<char, 7>();
    count_classes<int, 5>();
    count_classes<_Float16, 3>();
}

void halves_and_wide_integers()
{
    _Float16 top = 0;
    __int128 sum = 0;
#pragma omp target teams distribute parallel for reduction(max : top) reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        top = top > static_cast<_Float16>(i) ? top : static_cast<_Float16>(i);
        sum += static_cast<__int128>(i) << 60;
    }
    expect_equal(static_cast<long>(top), N - 1);
    expect_equal(static_cast<long>(sum >> 60), N * (N - 1) / 2);
}

void sections_of_variable_length()
{
    for (int bins : {0, 1, 13}) {
        int counts[16] = {}, *start = counts, first = 2;
        long total = 0;
#pragma omp target teams distribute parallel for reduction(+ : start[first : bins], total)
        for (int i = 0; i < 50 * bins; i++) {
            start[first + i % bins] += i % bins;
            total++;
        }
        for (int k = 0; k < 16; k++)
            expect("counts", k, counts[k], k >= first && k < first + bins ? 50 * (k - first) : 0);
        expect_equal(total, 50 * bins);
    }
}

double largest[12];

void variable_length_at_each_level()
{
    int length = 9;
#pragma omp target teams reduction(max : largest[1 : length]) num_teams(TEAMS) thread_limit(THREADS)
    {
        largest[1] = omp_get_team_num();
#pragma omp parallel
#pragma omp for reduction(max : largest[2 : length - 1])
        for (int i = 0; i < N; i++)
            largest[2 + i % (length - 1)] = i + omp_get_team_num();
    }
    expect_equal(static_cast<long>(largest[1]), TEAMS - 1);
    for (int k = 2; k <= length; k++)
        expect("largest", k, static_cast<long>(largest[k]),
               N - 1 - (N - 1 - (k - 2)) % (length - 1) + TEAMS - 1);
    expect_equal(static_cast<long>(largest[0] + largest[length + 1]), 0);
}

int tally[8], doubled[4];

void parts_of_a_global()
{
#pragma omp target teams distribute parallel for reduction(+ : tally[2 : 3], doubled[3]) map(tally)
    for (int i = 0; i < 90; i++) {
        tally[2 + i % 3]++;
        doubled[3] += 2;
    }
#pragma omp target parallel for reduction(+ : tally[ : 2]) num_threads(THREADS)
    for (int i = 0; i < 60; i++)
        tally[i % 2]++;
    for (int k = 0; k < 8; k++)
        expect("tally", k, tally[k], k < 5 ? 30 : 0);
    expect_equal(doubled[3], 180);
}

void variable_length_in_tasks()
{
    int counts[6] = {}, length = 4;
#pragma omp target map(counts)
#pragma omp taskloop reduction(+ : counts[1 : length]) num_tasks(5)
    for (int i = 0; i < 40; i++)
        counts[1 + i % 4]++;
    for (int k = 0; k < 6; k++)
        expect("counts", k, counts[k], k >= 1 && k <= length ? 10 : 0);
}

struct scaled {
    char step, total;
};

#pragma omp declare reduction(+ : scaled : omp_out.total = static_cast<char>(omp_out.total + omp_in.total)) \
    initializer(omp_priv = {omp_orig.step, 0})

// The second loop's initializer follows the first one's combiner.
void initializers_that_read_the_original()
{
    scaled one = {2, 1}, many[3] = {{1, 0}, {3, 0}, {5, 0}};
    int length = 2;
    [&] {
#pragma omp target parallel map(one, many) num_threads(THREADS)
        {
#pragma omp for reduction(+ : one)
            for (int i = 0; i < 20; i++)
                one.total = static_cast<char>(one.total + one.step);
#pragma omp for reduction(+ : many[1 : length])
            for (int i = 0; i < 20; i++)
                many[1 + i % 2].total = static_cast<char>(many[1 + i % 2].total + many[1 + i % 2].step);
        }
    }();
    expect_equal(one.total, 41);
    for (int k = 0; k < 3; k++)
        expect("many", k, many[k].total, k ? 10 * many[k].step : 0);
}

void rows_of_variable_length()
{
    int grid[6][4] = {}, rows = 3;
#pragma omp target parallel for simd reduction(+ : grid[1 : rows][0 : 4]) num_threads(THREADS)
    for (int i = 0; i < 120; i++)
        grid[1 + i % rows][i % 4]++;
    for (int k = 0; k < 24; k++)
        expect("grid", k, grid[k / 4][k % 4], k >= 4 && k < 16 ? 10 : 0);
}

int alive;
#pragma omp declare target(alive)

class histogram
{
    long *bins = new long[4]();

  public:
    histogram()
    {
        __atomic_fetch_add(&alive, 1, __ATOMIC_RELAXED);
    }
    histogram(const histogram &) = delete;
    histogram &operator=(const histogram &) = delete;
    ~histogram()
    {
        delete[] bins;
        __atomic_fetch_sub(&alive, 1, __ATOMIC_RELAXED);
    }
    long &operator[](int bin) const
    {
        return bins[bin];
    }
    void add(const histogram &other) const
    {
        for (int bin = 0; bin < 4; bin++)
            bins[bin] += other[bin];
    }
};
#pragma omp declare reduction(merge:histogram : omp_out.add(omp_in))

// It could be copied by bytes, but the copy would point into the original.
struct cursor {
    int total = 0;
    int *place = &total;
};
#pragma omp declare reduction(+ : cursor : *omp_out.place += *omp_in.place)

void objects_that_own_or_point()
{
    long got[5];
    int left = -1, some = 2;
#pragma omp target map(from : got, left)
    {
        {
            histogram counts, several[3];
            cursor sum;
#pragma omp parallel for reduction(merge : counts, several[0 : some]) reduction(+ : sum) num_threads(THREADS)
            for (int i = 0; i < N; i++) {
                counts[i % 4]++;
                several[i % 2][1]++;
                *sum.place += i;
            }
            for (int bin = 0; bin < 3; bin++)
                got[bin] = counts[bin];
            got[3] = several[0][1] + 2 * several[1][1] + several[2][1];
            got[4] = sum.total;
        }
        left = alive;
    }
    for (int bin = 0; bin < 3; bin++)
        expect("got", bin, got[bin], N / 4);
    expect_equal(got[3], 3 * N / 2);
    expect_equal(got[4], N * (N - 1) / 2);
    expect_equal(left, 0);
}

struct best {
    int value = -1;
    const int *where = nullptr;
};
#pragma omp declare reduction(better:best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out)

void object_across_teams()
{
    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i * 37 % N;
    best winner;
#pragma omp target teams distribute parallel for reduction(better : winner) num_teams(40) map(to : values)
    for (int i = 0; i < N; i++)
        if (values[i] > winner.value)
            winner = {values[i], &values[i]};
    expect_equal(winner.value, N - 1);
}

} // namespace

int main(int argc, char **argv)
{
    const test_case cases[] = {
        CASE(arrays_of_odd_sizes),         CASE(halves_and_wide_integers),
        CASE(sections_of_variable_length), CASE(variable_length_at_each_level),
        CASE(rows_of_variable_length),     CASE(objects_that_own_or_point),
        CASE(object_across_teams),         CASE(parts_of_a_global),
        CASE(variable_length_in_tasks),    CASE(initializers_that_read_the_original),
    };
    return RUN_CASES(cases, argc, argv);
}
