#include "compiler/steps.h"

void run_step(struct compilation *compilation, const struct step *step)
{
    if (!is_skipped(compilation, step->name))
        step->run(compilation);
}

void run_kernel_steps(struct compilation *compilation, struct step_list list)
{
    for (size_t i = 0; i < list.count && !has_stopped(compilation); i++) {
        run_step(compilation, &list.steps[i]);
        if (compilation->root && !has_stopped(compilation))
            checkpoint(compilation, list.steps[i].name);
    }
}
