/* The list of fork handlers. */
#include "base/forks.h"

#include <pthread.h>
#include <string.h>

#include "support.h"

static char calls[16];

static void note(char call)
{
    calls[strlen(calls)] = call;
}

static void prepare_inner(void)
{
    note('I');
}

static void resume_inner(bool is_child)
{
    note(is_child ? 'j' : 'i');
}

static void prepare_outer(void)
{
    static const struct fork_handler latecomer = {prepare_inner, resume_inner};
    note('O');
    forks_watch(FORK_OPENMP_TABLES, &latecomer);
}

static void resume_outer(bool is_child)
{
    note(is_child ? 'p' : 'o');
}

static void prepare_other_library(void)
{
    note('X');
}

static int check_child(void)
{
    return strcmp(calls, "OIXjp") != 0;
}

TEST(ranks_give_the_order_and_each_handler_runs_once)
{
    static const struct fork_handler outer = {prepare_outer, resume_outer},
                                     inner = {prepare_inner, resume_inner};
    forks_watch(FORK_OPENCL, &outer);
    pthread_atfork(prepare_other_library, NULL, NULL);
    forks_watch(FORK_PROFILE, &inner);
    assert_int_equal(in_child(check_child), 0);
    assert_string_equal(calls, "OIXio");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranks_give_the_order_and_each_handler_runs_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
