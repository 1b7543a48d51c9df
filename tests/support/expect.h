/* Host-side checks for test programs, in C and C++. A program checks all it can, then returns
 * `expect_status()` from main. */
#ifndef HEDDLE_TESTS_EXPECT_H
#define HEDDLE_TESTS_EXPECT_H

#include <stdio.h>

enum { EXPECT_REPORT_LIMIT = 20 };

static int expect_failures;

/* A long double holds every 64-bit integer and every double exactly, so one function serves all types. */
static inline void expect_at(const char *file, int line, const char *what, long index, long double got,
                             long double want)
{
    if (got != want && expect_failures++ < EXPECT_REPORT_LIMIT)
        printf("%s:%d: %s[%ld] = %.20Lg, want %.20Lg\n", file, line, what, index, got, want);
}

/* Element `index` of the result called `what`. */
#define expect(what, index, got, want) expect_at(__FILE_NAME__, __LINE__, what, index, got, want)
#define expect_equal(got, want) expect(#got, 0, got, want)
#define expect_true(condition) expect(#condition, 0, !!(condition), 1)

static inline int expect_status(void)
{
    return expect_failures != 0;
}

#endif
