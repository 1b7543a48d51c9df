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
    STEP(describe_for_debugger),
    STEP(detach_variables),
    STEP(write_cut),
};

static const struct step kernel_steps[] = {
    STEP(load_module),
    STEP(detach_shared_memory),
    STEP(select_kernel),
    STEP(number_counters),
    STEP(narrow_component_accesses),
    STEP(allow_zero_divisors),
    STEP(watch_lane_masks),
    STEP(define_results_as_ptx),
    STEP(lower_assembly),
    STEP(count_printed_arguments),
    STEP(link_opencl_builtins),
    STEP(relax_alignment),
    STEP(mark_strands),
    STEP(instrument_program),
    STEP(watch_warps),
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
    STEP(link_device_library),
    STEP(lower_nvvm_intrinsics),
    STEP(link_cpu_library),
    STEP(instrument_library),
    STEP(match_call_types),
    STEP(lower_traps),
    STEP(fold_launch_constants),
    STEP(expand_library),
    STEP(wrap_shared_indices),
    STEP(outline_regions),
    /* Again, for the callbacks that the device library stores. */
    STEP(number_function_pointers),
    STEP(describe_primitives),
    STEP(decide_contraction),
    STEP(pass_task_state),
    STEP(check_symbols),
    STEP(expand_volatile_copies),
    STEP(settle_screened_locals),

    STEP(lower_for_engine),

    STEP(number_counted_lines),
    STEP(bind_counters),
    STEP(bind_screening),
    STEP(bind_variables),
    STEP(bind_primitives),
    STEP(bind_math_imports),
    STEP(add_entry),
    STEP(version_loops_for_strides),
    STEP(optimize_bound_kernel),
    STEP(bind_checks),
    STEP(order_memory),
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

/* What one attempt at a kernel leaves to the next. */
struct history {
    struct narrowed_team *teams;
    struct linker linker;
    bool shows_width;
    char *refusal; /* of the SIMD engine */
};

/* Returns whether it has written the object. */
static bool attempt(enum heddle_engine engine, const struct request *request, bool may_start_over,
                    struct history *history)
{
    struct compilation compilation;
    compilation_open(&compilation, request);
    struct execution *execution = &compilation.execution;
    execution->engine = engine;
    execution->may_start_over = may_start_over;
    execution->teams = history->teams;
    execution->shows_width = history->shows_width;
    compilation.object.linker = history->linker;
    compilation.object.fallback_reason = history->refusal;
    run_kernel_steps(&compilation, steps_of_kernel());
    history->teams = execution->teams;
    history->shows_width = execution->shows_width;
    if (execution->refusal && request->engine != ENGINE_REFERENCE)
        history->refusal = format_text("%s", execution->refusal);
    bool is_done = !has_stopped(&compilation);
    compilation_close(&compilation);
    return is_done;
}

/* The size of a team shows in the rounding of its reductions, so the reference engine asks the other one. */
static void compile_for_reference_engine(const struct request *request, struct history *history)
{
    if (attempt(HEDDLE_ENGINE_REFERENCE, request,
                !history->refusal && !request->check && !request->counts_warps, history))
        return;
    attempt(HEDDLE_ENGINE_SIMD, request, true, history);
    attempt(HEDDLE_ENGINE_REFERENCE, request, false, history);
}

void compile_kernel(const struct request *request)
{
    struct history history = {.linker = linker_start(request->target)};
    if (request->engine != ENGINE_REFERENCE &&
        !attempt(HEDDLE_ENGINE_SIMD, request, !request->check, &history) && !history.refusal)
        attempt(HEDDLE_ENGINE_SIMD, request, false, &history);
    if (history.refusal && request->engine == ENGINE_SIMD)
        compiler_fail("the SIMD engine cannot run it, because %s. Use HEDDLE_ENGINE=auto.", history.refusal);
    if (history.refusal || request->engine == ENGINE_REFERENCE)
        compile_for_reference_engine(request, &history);
    for_each_item (team, history.teams)
        free(team->width.reason);
    arrfree(history.teams);
    free(history.refusal);
}
