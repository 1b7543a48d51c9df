# What device code may count on. Each program is a list of cases, and runs one alone if given its name.

# `simd` makes it an error for a kernel to fall back to the reference engine.
function(device_test source)
  cmake_path(GET source STEM name)
  heddle_program_test(device.${name} ${source} ENGINES simd reference ${ARGN})
endfunction()

device_test(regions.c OPTIMIZE O0 O2)
device_test(older_parallel_call.c)
device_test(team_sizes.c)
heddle_run_test(device.team_sizes.rounded device.team_sizes.O2 ENGINES simd reference
  ENVIRONMENT HEDDLE_ROUND_TEAMS=1)
device_test(queries.c)
device_test(loops.c)
device_test(reductions.c)
device_test(private_copies.cpp OPTIMIZE O0 O2)
device_test(synchronization.c)
device_test(tasks.c OPTIMIZE O0 O2)
device_test(calls.c OPTIMIZE O0 O2 FLAGS -lm)
device_test(c_library.c)
device_test(allocators.c)
device_test(printing.c OPTIMIZE O0 O2 OUTPUT printing.txt)
device_test(classes.cpp)
device_test(object_arguments.cpp OPTIMIZE O0 O2 FLAGS -xc ${CMAKE_CURRENT_SOURCE_DIR}/object_arguments_in_c.c)
# With the flags that distributions build with, the headers call other functions.
set(hardening -D_FORTIFY_SOURCE=3 -D_GLIBCXX_ASSERTIONS -fstack-protector-strong)
heddle_program_test(device.c_library.hardened c_library.c ENGINES simd FLAGS ${hardening})
heddle_program_test(device.classes.hardened classes.cpp ENGINES simd FLAGS ${hardening})
device_test(kernel_language.cpp OPTIMIZE O0 O2)
device_test(gpu_intrinsics.c)
device_test(work_items.c)
device_test(tangled_jumps.c)
device_test(block_algorithms.c)
device_test(access_patterns.c)
device_test(llvm_faults.c)
foreach(isa avx2 sse4.2)
  foreach(name access_patterns llvm_faults)
    heddle_run_test(device.${name}.${isa} device.${name}.O2 ENGINES simd ENVIRONMENT HEDDLE_ISA=${isa})
  endforeach()
endforeach()
device_test(team_algorithms.cpp FLAGS -g)

heddle_program_test(device.long_kernels long_kernels.c ENGINES simd FLAGS -g)
heddle_program_test(device.longest_loops longest_loops.c ENGINES simd)
heddle_program_test(device.parameters parameters.cpp ENGINES auto reference)
heddle_program_test(device.waiting waiting.c ENGINES auto reference)
# No wait may depend on another core's running the thread that ends it.
heddle_run_test(device.waiting.one_worker device.waiting.O2 ENGINES auto reference ENVIRONMENT HEDDLE_THREADS=1)

# The device library's own locks, barriers and records must give the checker nothing to report.
foreach(name allocators gpu_intrinsics object_arguments regions synchronization tasks waiting)
  heddle_run_test(device.${name} device.${name}.O2 CHECK)
endforeach()
