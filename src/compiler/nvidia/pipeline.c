/* The passes for a GPU in order. Up to the libraries they are those of the reference engine, which so tests
 * the same teams on every machine. */
#include "compiler/nvidia/pipeline.h"

#include "compiler/ir/ir.h"
#include "compiler/nvidia/passes.h"

static const struct step gpu_steps[] = {
    STEP(load_module),
    STEP(detach_shared_memory),
    STEP(select_kernel),
    STEP(number_counters),
    STEP(narrow_component_accesses),
    STEP(allow_zero_divisors),
    STEP(link_opencl_builtins),
    STEP(keep_only_line_tables),
    STEP(relax_attributes),
    STEP(put_shared_locals_on_stack),
    STEP(widen_distribute_chunks),
    STEP(wrap_parallel_regions),
    STEP(find_team_variables),
    STEP(choose_dealing),
    STEP(tidy_worksharing_loops),

    STEP(make_functions_alike),
    STEP(share_escaping_locals),
    STEP(share_lent_locals),
    STEP(send_workers_off_first),
    STEP(link_gpu_library),
    STEP(lower_math_intrinsics),
    STEP(lower_library_intrinsics),
    STEP(link_libdevice),
    STEP(answer_reflection),
    STEP(match_call_types),
    STEP(lower_traps),
    STEP(fold_launch_constants),
    STEP(expand_library),
    STEP(number_function_pointers),
    /* Again, for the libraries: check_symbols may have to inline. */
    STEP(make_functions_alike),
    STEP(check_symbols),
    STEP(bind_failures),
    STEP(pass_task_state),
    STEP(bind_launch),

    STEP(target_gpu),
    STEP(optimize_for_gpu),
    STEP(bind_variables),
    STEP(bind_gpu_memory),
    STEP(leave_constant_space),
    STEP(tidy_addresses),
    STEP(guard_local_atomics),
    STEP(fence_atomics),
    STEP(emit_ptx),
};

struct step_list steps_of_gpu(void)
{
    return STEP_LIST(gpu_steps);
}

void compile_ptx(const struct request *request)
{
    gpu_architecture(request);
    struct compilation compilation;
    compilation_open(&compilation, request);
    compilation.execution.engine = HEDDLE_ENGINE_REFERENCE;
    run_kernel_steps(&compilation, steps_of_gpu());
    compilation_close(&compilation);
}
