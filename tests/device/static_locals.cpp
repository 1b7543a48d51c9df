// A static local is initialized once, however many threads reach it, and none of them sees it unfinished.
#include <omp.h>

#include "cases.h"

enum { TEAMS = 5, THREADS = 70, N = TEAMS * THREADS, WORDS = 100, KINDS = 4 };

#pragma omp declare target
int initializations;

// Long enough for other threads to come meanwhile.
class table
{
    int words[WORDS];

  public:
    explicit table(int first)
    {
        for (int i = 0; i < WORDS; i++) {
            words[i] = first + i;
            __atomic_fetch_add(&initializations, i == 0, __ATOMIC_RELAXED);
        }
    }

    int word(int index) const
    {
        return words[index];
    }
};

namespace
{
// Its guard is one byte, next to those of the other instances.
template <int first> int last_word()
{
    static table own(first);
    return own.word(WORDS - 1);
}
} // namespace

// Its guard has the C++ ABI's eight bytes.
inline int built_on_another()
{
    static table own(last_word<1000>());
    return own.word(0);
}
#pragma omp end declare target

namespace
{

void expect_initializations(int count)
{
#pragma omp target update from(initializations)
    expect_equal(initializations, count);
    initializations = 0;
#pragma omp target update to(initializations)
}

void all_teams_come_at_once()
{
    for (int launch = 0; launch < 2; launch++) {
        int seen[N];
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS) map(from : seen)
        for (int i = 0; i < N; i++)
            seen[i] = built_on_another();
        for (int i = 0; i < N; i++)
            expect("seen", i, seen[i], 1000 + WORDS - 1);
        expect_initializations(launch == 0 ? 2 : 0);
    }
}

void lanes_come_to_different_ones()
{
    int seen[N];
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS) map(from : seen)
    for (int i = 0; i < N; i++) {
        int kind = i % KINDS;
        seen[i] = kind == 0   ? last_word<0>()
                  : kind == 1 ? last_word<1>()
                  : kind == 2 ? last_word<2>()
                              : last_word<3>();
    }
    for (int i = 0; i < N; i++)
        expect("seen", i, seen[i], i % KINDS + WORDS - 1);
    expect_initializations(KINDS);
}

void serial_code_and_regions_share_one()
{
    int total = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) reduction(+ : total)
    {
        if (omp_get_team_num() % 2)
            total += last_word<7>();
#pragma omp parallel for reduction(+ : total)
        for (int i = 0; i < THREADS; i++)
            total += last_word<7>();
    }
    expect_equal(total, (N + (TEAMS >> 1)) * (7 + WORDS - 1));
    expect_initializations(1);
}

} // namespace

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(all_teams_come_at_once),
        CASE(lanes_come_to_different_ones),
        CASE(serial_code_and_regions_share_one),
    };
    return RUN_CASES(cases, argc, argv);
}
