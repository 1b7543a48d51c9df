# Each workaround for LLVM or clang has a case that goes wrong without it.

# needed(WORKAROUND PROGRAM CASE ISA)
function(needed workaround program case isa)
  set(name workarounds.${workaround})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/needed.sh $<TARGET_FILE:heddle_runtime_library>
    ${HEDDLE_TEST_PROGRAMS}/${program} ${case})
  set(environment SKIP=${workaround} HEDDLE_ISA=${isa} HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE}
    LIBRARIES=${PROJECT_BINARY_DIR}/lib REAL_COMPILER=${HEDDLE_PRIVATE_DIR}/heddle-compile)
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED ${program} ENVIRONMENT "${environment}" TIMEOUT ${HEDDLE_TEST_TIMEOUT} SKIP_RETURN_CODE 77)
endfunction()

set(faults device.llvm_faults.O2)
needed(pin_masked_loads ${faults} some_iterations_swap avx2)
needed(hide_narrow_counters ${faults} key_that_repeats avx2)
needed(hide_chosen_pointers ${faults} scratch_or_default avx2)
needed(hide_countdowns ${faults} budget_that_counts_down avx2)
needed(unmark_private_stores ${faults} private_array_in_a_simd_loop avx2)
needed(fence_high_products ${faults} top_of_a_product avx2)
needed(fence_bit_choices ${faults} bits_of_two_words avx512)
needed(freeze_chosen_lanes ${faults} first_thread_stores_in_a_loop avx512)
needed(keep_zeros_of_masks ${faults} bytes_in_short_rows avx512)
needed(keep_masks_of_signs ${faults} signs_used_twice avx512)
needed(disable_openmp_optimizer device.reductions.O2 read_back_in_the_next_round avx2)
needed(guard_static_locals device.static_locals.O2 all_teams_come_at_once avx2)
needed(pass_objects_in_place device.object_arguments.O2 objects_stay_in_place avx2)
