#include "compiler/steps.h"

void run_step(struct compilation *compilation, const struct step *step)
{
    if (!is_skipped(compilation, step->name))
        step->run(compilation);
}

void run_kernel_steps(struct compilation *compilation, struct step_list list)
{
    for (size_t i = 0; i < list.count && !compilation->execution.refusal; i++) {
        run_step(compilation, &list.steps[i]);
        if (compilation->root && !compilation->execution.refusal)
            checkpoint(compilation, list.steps[i].name);
    }
}
