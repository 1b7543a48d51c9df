// How many threads a parallel region gets, in SPMD and in generic mode, with and without HEDDLE_ROUND_TEAMS.
#include <assert.h>
#include <omp.h>
#include <stdlib.h>

#include "cases.h"

enum { TEAMS = 3, MOST = 1024 };
static const int sizes[] = {1, 2, 16, 31, 32, 33, 100, 256, 1000, 1024};
enum { SIZES = sizeof sizes / sizeof *sizes };

struct census {
    int seen[MOST];
    int size, neighbours;
};
static struct census census[TEAMS];

static int generic_size(int asked)
{
    if (!getenv("HEDDLE_ROUND_TEAMS"))
        return asked;
    return asked < 32 ? 1 : asked / 32 * 32;
}

// The barrier has to hold exactly the team's threads, whatever their number.
static void take_census(struct census *team)
{
    int thread = omp_get_thread_num(), size = omp_get_num_threads();
    assert(omp_get_level() == 1 && omp_in_parallel() == (size > 1) && omp_get_active_level() == (size > 1));
    team->seen[thread]++;
#pragma omp barrier
#pragma omp atomic
    team->neighbours += team->seen[size - 1 - thread];
    if (thread == size - 1)
        team->size = size;
}

static void expect_teams_of(int size)
{
    for (int team = 0; team < TEAMS; team++) {
        expect("size", team, census[team].size, size);
        expect("neighbours", size, census[team].neighbours, size);
        for (int thread = 0; thread < MOST; thread++)
            expect("seen", thread, census[team].seen[thread], thread < size);
    }
    memset(census, 0, sizeof census);
}

static void spmd_thread_limit(void)
{
    for (int i = 0; i < SIZES; i++) {
#pragma omp target teams num_teams(TEAMS) thread_limit(sizes[i]) map(census)
#pragma omp parallel
        take_census(&census[omp_get_team_num()]);
        expect_teams_of(sizes[i]);
    }
}

// The clause is an upper bound, so a team that cannot reach it is no error.
static void thread_limit_past_the_block(void)
{
#pragma omp target teams num_teams(TEAMS) thread_limit(2 * MOST) map(census)
#pragma omp parallel
    take_census(&census[omp_get_team_num()]);
    expect_teams_of(MOST);
}

static void spmd_num_threads(void)
{
    for (int i = 0; i < SIZES; i++) {
        int asked = sizes[i];
#pragma omp target teams num_teams(TEAMS) thread_limit(200) map(census)
#pragma omp parallel num_threads(asked) if (asked != 33)
        take_census(&census[omp_get_team_num()]);
        expect_teams_of(asked == 33 ? 1 : asked < 200 ? asked : 200);
    }
}

static void generic_thread_limit(void)
{
    for (int i = 0; i < SIZES; i++) {
        int limit = sizes[i];
#pragma omp target teams num_teams(TEAMS) thread_limit(limit) map(census)
        {
            assert(omp_get_thread_limit() == limit && omp_get_max_threads() == limit);
#pragma omp parallel
            take_census(&census[omp_get_team_num()]);
            assert(omp_get_level() == 0 && omp_get_active_level() == 0 && omp_get_num_threads() == 1);
        }
        expect_teams_of(generic_size(limit));
    }
}

static void generic_clause_over_variable(void)
{
    for (int i = 0; i < 2 * SIZES; i++) {
        int asked = sizes[i % SIZES], by_clause = i / SIZES;
#pragma omp target teams num_teams(TEAMS) thread_limit(200) map(census)
        {
            omp_set_num_threads(by_clause ? 7 : asked);
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): it loses track of captured variables.
            if (by_clause) {
#pragma omp parallel num_threads(asked)
                take_census(&census[omp_get_team_num()]);
            } else {
#pragma omp parallel
                take_census(&census[omp_get_team_num()]);
            }
        }
        expect_teams_of(generic_size(asked < 200 ? asked : 200));
    }
}

// Workers that sit one region out have to be back for the next.
static void size_changes_between_regions(void)
{
    enum { LIMIT = 70 };
    int totals[TEAMS][LIMIT + 1] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(LIMIT) map(totals)
    for (int step = 0; step < LIMIT; step++) {
        int size = (step * 37 + omp_get_team_num()) % LIMIT + 1, slots[LIMIT], total = 0;
#pragma omp parallel num_threads(size) reduction(+ : total)
        {
            int thread = omp_get_thread_num();
            slots[thread] = thread + 1;
#pragma omp barrier
            total += slots[(thread + 1) % omp_get_num_threads()];
        }
        totals[omp_get_team_num()][size] = total;
    }
    for (int team = 0; team < TEAMS; team++)
        for (int size = 1; size <= LIMIT; size++)
            expect("totals", size, totals[team][size], (generic_size(size) * (generic_size(size) + 1)) >> 1);
}

static void ask_for(int size, struct census *teams)
{
#pragma omp parallel num_threads(size)
    take_census(&teams[omp_get_team_num()]);
}

// The host knows of none of these clauses, and the default block is smaller.
static void block_has_room_for_what_regions_ask(void)
{
#pragma omp target teams distribute num_teams(TEAMS) map(census)
    for (int team = 0; team < TEAMS; team++) {
#pragma omp parallel num_threads(300)
        take_census(&census[team]);
    }
    expect_teams_of(generic_size(300));
#pragma omp target teams num_teams(TEAMS) map(census)
    {
        omp_set_num_threads(200);
#pragma omp parallel
        take_census(&census[omp_get_team_num()]);
    }
    expect_teams_of(generic_size(200));
#pragma omp target teams num_teams(TEAMS) map(census)
    ask_for(700, census);
    expect_teams_of(generic_size(700));
#pragma omp target teams num_teams(TEAMS) thread_limit(128) map(census)
    ask_for(700, census);
    expect_teams_of(128);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(spmd_thread_limit),
        CASE(thread_limit_past_the_block),
        CASE(spmd_num_threads),
        CASE(generic_thread_limit),
        CASE(generic_clause_over_variable),
        CASE(size_changes_between_regions),
        CASE(block_has_room_for_what_regions_ask),
    };
    return RUN_CASES(cases, argc, argv);
}
