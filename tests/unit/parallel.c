/* Partitioning, the count of usable CPUs, and the pool. */
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/threads.h"
#include "parallel/cpus.h"
#include "parallel/pool.h"
#include "support.h"

enum { LARGEST_TEAM = 40 };

static struct heddle_pool *pool;
static struct heddle_error error;
static atomic_int mistakes;
static int threads;

static void assert_part(int64_t n, int team, int member, int64_t start, int64_t end)
{
    int64_t given_start, given_end;
    heddle_balance211(n, team, member, &given_start, &given_end);
    assert_int_equal(given_start, start);
    assert_int_equal(given_end, end);
}

TEST(balance_gives_the_larger_parts_first)
{
    assert_part(10, 4, 0, 0, 3);
    assert_part(10, 4, 1, 3, 6);
    assert_part(10, 4, 2, 6, 8);
    assert_part(10, 4, 3, 8, 10);
    assert_part(10, 1, 0, 0, 10);
    assert_part(10, 0, 0, 0, 10);
    assert_part(INT64_MAX, 2, 1, INT64_C(1) << 62, INT64_MAX);
}

TEST(balance_covers_every_range_evenly)
{
    for (int64_t n = 0; n < 50; n++) {
        for (int team = 1; team < 20; team++) {
            int64_t start, end, reached = 0;
            for (int member = 0; member < team; member++, reached = end) {
                heddle_balance211(n, team, member, &start, &end);
                assert_int_equal(start, reached);
                assert_in_range(end - start, n / team, (n + team - 1) / team);
            }
            assert_int_equal(reached, n);
        }
    }
}

TEST(the_tightest_quota_of_a_group_and_its_parents_counts)
{
    const char *membership = scratch("membership"), *mount = scratch("v2");
    assert_int_equal(cgroup_cpus((struct cgroup_files){membership, mount}), INT_MAX);
    write_file(membership, "0::/jobs/mine\n");
    write_file(scratch("v2/jobs/mine/cpu.max"), "max 100000\n");
    assert_int_equal(cgroup_cpus((struct cgroup_files){membership, mount}), INT_MAX);
    write_file(scratch("v2/cpu.max"), "800000 100000\n");
    assert_int_equal(cgroup_cpus((struct cgroup_files){membership, mount}), 8);
    write_file(scratch("v2/jobs/cpu.max"), "250000 100000\n");
    assert_int_equal(cgroup_cpus((struct cgroup_files){membership, mount}), 3);
    write_file(scratch("v2/jobs/mine/memory.max"), "max\n");
    assert_int_equal(cgroup_memory((struct cgroup_files){membership, mount}), INT64_MAX);
    write_file(scratch("v2/jobs/memory.max"), "8589934592\n");
    assert_int_equal(cgroup_memory((struct cgroup_files){membership, mount}), INT64_C(8) << 30);
}

TEST(the_older_hierarchy_has_quotas_too)
{
    const char *membership = scratch("membership"), *mount = scratch("v1");
    write_file(membership, "nonsense\n5:cpuset:/other\n4:cpuacct,cpu:/hidden/by/the/container\n");
    write_file(scratch("v1/cpu/cpu.cfs_period_us"), "100000\n");
    write_file(scratch("v1/cpu/cpu.cfs_quota_us"), "-1\n");
    assert_int_equal(cgroup_cpus((struct cgroup_files){membership, mount}), INT_MAX);
    write_file(scratch("v1/cpu/cpu.cfs_quota_us"), "50000\n");
    assert_int_equal(cgroup_cpus((struct cgroup_files){membership, mount}), 1);
}

static int create_pool(void **state)
{
    (void)state;
    mistakes = 0;
    threads = 4;
    pool = heddle_pool_create(&error);
    return pool ? 0 : -1;
}

static int destroy_pool(void **state)
{
    (void)state;
    heddle_pool_destroy(pool);
    return 0;
}

/* Plain counters: the pool has to order them before its return. */
struct roll {
    pthread_t caller;
    int team;
    int calls[LARGEST_TEAM];
};

static void answer_roll(void *argument, int member, int team)
{
    struct roll *roll = argument;
    roll->calls[member]++;
    if (member == 0)
        roll->team = team;
    if (member == 0 && !pthread_equal(pthread_self(), roll->caller))
        mistakes++;
}

static void call_roll(int team)
{
    struct roll roll = {.caller = pthread_self()};
    heddle_pool_run(pool, team, answer_roll, &roll);
    for (int member = 0; member < LARGEST_TEAM; member++)
        if (roll.calls[member] != (member < roll.team) || (roll.team != team && roll.team != 1))
            mistakes++;
}

static void call_many_rolls(int number)
{
    for (int i = 0; i < 400; i++)
        call_roll(1 + (i + number) % LARGEST_TEAM);
}

TEST(each_member_runs_once)
{
    call_many_rolls(0);
    assert_int_equal(mistakes, 0);
}

TEST(many_callers_share_a_pool)
{
    on_threads(12, call_many_rolls);
    assert_int_equal(mistakes, 0);
}

static void nest(void *argument, int member, int team)
{
    (void)team;
    intptr_t depth = (intptr_t)argument;
    if (member == 0 && depth > 0)
        heddle_pool_run(pool, 2, nest, (void *)(depth - 1));
    else
        call_roll(3);
}

TEST(jobs_nest_deeper_than_the_pool_has_slots)
{
    heddle_pool_run(pool, 2, nest, (void *)100);
    assert_int_equal(mistakes, 0);
}

/* Returns only if every member has a thread of its own. */
static void meet(void *argument, int member, int team)
{
    (void)member, (void)team;
    pthread_barrier_wait(argument);
}

static void run_together(heddle_region_body *task)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, threads);
    heddle_pool_run(pool, threads, task, &barrier);
    pthread_barrier_destroy(&barrier);
}

static atomic_int meetings;

static void meet_and_count(void *argument, int member, int team)
{
    meet(argument, member, team);
    meetings += member == team - 1;
}

TEST(sleeping_workers_all_wake)
{
    threads = 23;
    for (int round = 0; round < 60; round++) {
        run_together(meet_and_count);
        usleep(round % 3 * 200);
    }
    assert_int_equal(meetings, 60);
}

static void call_roll_while_workers_are_held(void *argument, int member, int team)
{
    meet(argument, member, team);
    if (member == 0)
        call_roll(4);
    meet(argument, member, team);
}

TEST(a_caller_does_not_wait_for_absent_workers)
{
    run_together(call_roll_while_workers_are_held);
    assert_int_equal(mistakes, 0);
}

TEST(a_team_shrinks_to_the_threads_that_the_system_gives)
{
    call_roll(3);
    pthread_attr_t usual, impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, (size_t)1 << 50);
    assert_int_equal(pthread_setattr_default_np(&impossible), 0);
    struct roll roll = {.caller = pthread_self()};
    heddle_pool_run(pool, 8, answer_roll, &roll);
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&impossible);
    assert_int_equal(roll.team, 3);
    assert_memory_equal(roll.calls, ((int[]){1, 1, 1, 0}), sizeof(int[4]));
}

static int use_pool(void)
{
    run_together(meet);
    call_many_rolls(0);
    return mistakes != 0;
}

TEST(the_child_of_a_fork_gets_workers_of_its_own)
{
    run_together(meet);
    assert_int_equal(in_child(use_pool), 0);
    assert_int_equal(use_pool(), 0);
}

static void inspect_worker(void *argument, int member, int team)
{
    meet(argument, member, team);
    cpu_set_t own;
    sched_getaffinity(0, sizeof own, &own);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (member > 0 && (CPU_COUNT(&own) != count_process_cpus() || !sigismember(&blocked, SIGINT) ||
                       sigismember(&blocked, SIGSEGV)))
        mistakes++;
}

static void inspect_from_one_cpu(int number)
{
    (void)number;
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    run_together(inspect_worker);
}

TEST(workers_inherit_neither_the_callers_binding_nor_its_signals)
{
    on_threads(1, inspect_from_one_cpu);
    assert_int_equal(mistakes, 0);
}

#define POOL_TEST(name) cmocka_unit_test_setup_teardown(name, create_pool, destroy_pool)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(balance_gives_the_larger_parts_first),
        cmocka_unit_test(balance_covers_every_range_evenly),
        cmocka_unit_test(the_tightest_quota_of_a_group_and_its_parents_counts),
        cmocka_unit_test(the_older_hierarchy_has_quotas_too),
        POOL_TEST(each_member_runs_once),
        POOL_TEST(many_callers_share_a_pool),
        POOL_TEST(jobs_nest_deeper_than_the_pool_has_slots),
        POOL_TEST(sleeping_workers_all_wake),
        POOL_TEST(a_caller_does_not_wait_for_absent_workers),
        POOL_TEST(a_team_shrinks_to_the_threads_that_the_system_gives),
        POOL_TEST(the_child_of_a_fork_gets_workers_of_its_own),
        POOL_TEST(workers_inherit_neither_the_callers_binding_nor_its_signals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
