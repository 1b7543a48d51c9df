/* The passes, by folder. pipeline.c has their order, and each one's file says what it does. */
#ifndef HEDDLE_COMPILER_PASSES_H
#define HEDDLE_COMPILER_PASSES_H

#include "compiler/compilation.h"

typedef void pass(struct compilation *compilation);

/* module/: what all kernels of a module, and its manifest, have to agree on, and the cut. */
pass load_module, tidy_module, pass_objects_in_place, discard_lengths_for_tasks, combine_reductions_in_place,
    guard_static_locals, add_constructor_kernels, follow_records, number_function_pointers, list_kernels,
    raise_team_limits, lay_out_variables, make_manifest, detach_variables, write_cut;

/* kernel/: from a slice to a kernel that needs nothing else. */
pass select_kernel, detach_shared_memory, keep_only_line_tables, relax_attributes, lower_traps,
    lower_math_intrinsics, lower_library_intrinsics, link_device_library, link_cpu_library, match_call_types,
    describe_primitives, expand_library, decide_contraction, check_symbols, pass_task_state,
    narrow_component_accesses, realign_locals;

/* ptx/: inline assembly. */
pass lower_assembly;

/* openmp/: clang's OpenMP code. */
pass put_shared_locals_on_stack, widen_distribute_chunks, wrap_parallel_regions, find_team_variables,
    choose_dealing, narrow_teams, tidy_worksharing_loops, split_off_whole_turns, shorten_critical_loops,
    outline_regions;

/* opencl/: programs in OpenCL C. */
pass check_opencl_symbols, allow_zero_divisors, link_opencl_builtins, relax_alignment;

/* cuda/: programs in CUDA. */
pass read_built_in_variables, fail_at_host_calls, describe_child_kernels, define_results_as_ptx,
    count_printed_arguments, wrap_shared_indices;

/* watch/: debuggers, coverage and `heddle profile --gpu`. */
pass describe_for_debugger, number_counters, bind_counters, watch_warps, number_counted_lines;

/* fortran/: flang's OpenMP code. */
pass locate_flang_directives, fork_teams_of_one, tidy_flang_module, rewrite_flang_loops, pass_flang_captures,
    combine_descriptors_in_place, keep_temporaries_on_stack, expect_contiguous_arrays;

/* check/: for `heddle check` only. */
pass watch_lane_masks, mark_strands, instrument_program, instrument_library, settle_screened_locals,
    bind_screening, bind_checks;

/* cpu/: from primitives to an object. */
pass retarget, lower_nvvm_intrinsics, fold_launch_constants, expand_volatile_copies,
    lower_for_reference_engine, bind_variables, bind_primitives, bind_math_imports, add_entry,
    version_loops_for_strides, optimize_bound_kernel, steady_quotients, reveal_simd_sums, hide_misread_loops,
    unmark_private_stores, order_memory, guard_divisions, freeze_chosen_lanes, fence_faulty_combinations,
    probe_unbounded_stacks, add_descriptor, emit_object;

#endif
