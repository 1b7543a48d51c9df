#include "compiler/fortran/pack.h"

#include "compiler/ir/ir.h"
#include "compiler/watch/coverage.h"

/* The first ones are for the host's code, and the rest for the device's. */
enum { HOST_STEPS = 2 };
static const struct step flang_steps[] = {
    STEP(locate_flang_directives),   STEP(fork_teams_of_one),        STEP(tidy_flang_module),
    STEP(rewrite_flang_loops),       STEP(pass_flang_captures),      STEP(combine_descriptors_in_place),
    STEP(keep_temporaries_on_stack), STEP(expect_contiguous_arrays),
};

struct step_list steps_for_flang(void)
{
    return STEP_LIST(flang_steps);
}

void pack_fortran_module(const struct request *request)
{
    struct compilation compilation;
    struct request of_either = *request;
    of_either.may_be_of_host = true;
    compilation_open(&compilation, &of_either);
    load_module(&compilation);
    bool is_of_host = !starts_with(LLVMGetTarget(compilation.module), "nvptx");
    for (size_t i = is_of_host ? 0 : HOST_STEPS; i < (is_of_host ? HOST_STEPS : COUNT_OF(flang_steps)); i++) {
        run_step(&compilation, &flang_steps[i]);
        checkpoint(&compilation, flang_steps[i].name);
    }
    if (request->arcs)
        count_arcs(&compilation);
    write_bitcode(&compilation);
    compilation_close(&compilation);
}
