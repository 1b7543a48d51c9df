/* A test program made of named cases. It runs them all, or only the one that its argument names. */
#ifndef HEDDLE_TESTS_CASES_H
#define HEDDLE_TESTS_CASES_H

#include <string.h>

#include "expect.h"

struct test_case {
    const char *name;
    void (*run)(void);
};

#define CASE(function) {#function, function}
#define RUN_CASES(cases, argc, argv) run_cases(cases, sizeof(cases) / sizeof *(cases), argc, argv)

static inline int run_cases(const struct test_case *cases, size_t count, int argc, char **argv)
{
    int ran = 0;
    for (size_t i = 0; i < count; i++) {
        if (argc < 2 || strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            ran++;
        }
    }
    expect_true(ran > 0);
    return expect_status();
}

#endif
