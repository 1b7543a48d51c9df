/* The passes in order. `--dump NAME` prints the module after one of them. */
#include "compiler/pipeline.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/passes.h"
#include "compiler/simd/simd.h"

static void lower_for_engine(struct compilation *compilation)
{
    if (compilation->execution.engine == HEDDLE_ENGINE_SIMD)
        compilation->execution.refusal = lower_for_simd_engine(compilation);
    else
        lower_for_reference_engine(compilation);
}

static const struct step module_steps[] = {
    STEP(load_module),
    STEP(tidy_module),
    STEP(pass_objects_in_place),
    STEP(discard_lengths_for_tasks),
    STEP(combine_reductions_in_place),
    STEP(guard_static_locals),
    STEP(add_constructor_kernels),
    STEP(follow_records),
    STEP(number_function_pointers),
    STEP(list_kernels),
    STEP(raise_team_limits),
    STEP(lay_out_variables),
    STEP(check_opencl_symbols),
    STEP(make_manifest),
    STEP(detach_variables),
    STEP(write_cut),
};

static const struct step kernel_steps[] = {
    STEP(load_module),
    STEP(detach_shared_memory),
    STEP(select_kernel),
    STEP(narrow_component_accesses),
    STEP(allow_zero_divisors),
    STEP(link_opencl_builtins),
    STEP(relax_alignment),
    STEP(instrument_program),
    STEP(keep_only_line_tables),
    STEP(retarget),
    STEP(relax_attributes),
    STEP(lower_math_intrinsics),
    STEP(lower_library_intrinsics),
    STEP(put_shared_locals_on_stack),
    STEP(realign_locals),
    STEP(widen_distribute_chunks),
    STEP(wrap_parallel_regions),
    STEP(find_team_variables),
    STEP(choose_dealing),
    STEP(narrow_teams),
    STEP(tidy_worksharing_loops),
    STEP(split_off_whole_turns),
    STEP(shorten_critical_loops),
    STEP(lower_assembly),
    STEP(link_device_library),
    STEP(lower_nvvm_intrinsics),
    STEP(link_cpu_library),
    STEP(instrument_library),
    STEP(match_call_types),
    STEP(lower_traps),
    STEP(fold_launch_constants),
    STEP(expand_library),
    STEP(outline_regions),
    /* Again, for the callbacks that the device library stores. */
    STEP(number_function_pointers),
    STEP(describe_primitives),
    STEP(decide_contraction),
    STEP(pass_task_state),
    STEP(check_symbols),
    STEP(expand_volatile_copies),

    STEP(lower_for_engine),

    STEP(bind_variables),
    STEP(bind_primitives),
    STEP(bind_math_imports),
    STEP(add_entry),
    STEP(optimize_bound_kernel),
    STEP(bind_checks),
    STEP(guard_divisions),
    STEP(freeze_chosen_lanes),
    STEP(fence_faulty_combinations),
    STEP(probe_unbounded_stacks),
    STEP(add_descriptor),
    STEP(emit_object),
};

struct step_list steps_of_module(void)
{
    return STEP_LIST(module_steps);
}

struct step_list steps_of_kernel(void)
{
    return STEP_LIST(kernel_steps);
}

/* A module may hold hundreds of kernels, and is verified as a whole only once, as it is loaded. */
void cut_module(const struct request *request)
{
    struct compilation compilation;
    struct whole_module whole = {0};
    compilation_open(&compilation, request);
    compilation.whole = &whole;
    for (size_t i = 0; i < COUNT_OF(module_steps); i++) {
        run_step(&compilation, &module_steps[i]);
        if (request->dump)
            checkpoint(&compilation, module_steps[i].name);
    }
    arrfree(whole.kernels);
    arrfree(whole.manifest);
    compilation_close(&compilation);
}

/* Returns null, or the engine's refusal. */
static char *compile_for(enum heddle_engine engine, const struct request *request,
                         const char *fallback_reason)
{
    struct compilation compilation;
    compilation_open(&compilation, request);
    compilation.execution.engine = engine;
    compilation.object.fallback_reason = fallback_reason;
    run_kernel_steps(&compilation, steps_of_kernel());
    char *refusal = compilation.execution.refusal ? format_text("%s", compilation.execution.refusal) : NULL;
    compilation_close(&compilation);
    return refusal;
}

void compile_kernel(const struct request *request)
{
    char *refusal = NULL;
    if (request->engine != ENGINE_REFERENCE) {
        refusal = compile_for(HEDDLE_ENGINE_SIMD, request, NULL);
        if (!refusal)
            return;
        if (request->engine == ENGINE_SIMD)
            compiler_fail("the SIMD engine cannot run it, because %s. Use HEDDLE_ENGINE=auto.", refusal);
    }
    free(compile_for(HEDDLE_ENGINE_REFERENCE, request, refusal));
    free(refusal);
}
