/* A pipeline is a plain list of steps. */
#ifndef HEDDLE_COMPILER_STEPS_H
#define HEDDLE_COMPILER_STEPS_H

#include "compiler/passes.h"

struct step {
    const char *name;
    pass *run;
};

struct step_list {
    const struct step *steps;
    size_t count;
};

#define STEP(function) {#function, function}
#define STEP_LIST(array) ((struct step_list){array, COUNT_OF(array)})

/* Unless --skip names it. */
void run_step(struct compilation *compilation, const struct step *step);

/* Verifies the code after each, and stops at a refusal. */
void run_kernel_steps(struct compilation *compilation, struct step_list list);

#endif
