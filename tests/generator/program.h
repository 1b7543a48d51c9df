/* Programs of random kernels. A kernel depends only on the seed and its number, not on its neighbours. */
#ifndef HEDDLE_GENERATOR_PROGRAM_H
#define HEDDLE_GENERATOR_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_STATEMENTS = 1024 };

/* Statements to leave out, numbered outermost first. What remains is unchanged, and still valid. */
struct omissions {
    bool omitted[MAX_STATEMENTS];
};

struct batch {
    uint64_t seed;
    int first;
    int count;
    const struct omissions *omissions; /* may be null */
};

/* C source, to be freed, of a program that runs the kernel whose number it is given. */
char *program_source(const struct batch *batch);

/* Whether the kernel uses an idiom that has one result on a GPU but is formally a race. */
bool kernel_is_racy(uint64_t seed, int number);

#endif
