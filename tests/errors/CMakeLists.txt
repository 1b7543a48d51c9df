# A kernel that cannot run ends its program with status 1 and one line, which names the source line even
# without -g.
set(program errors.bad_kernels)
heddle_test_program(${program} bad_kernels.c -O2)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS bad_kernels.c)
file(READ bad_kernels.c source)

# error_test(CASE[.VARIANT] REGEX [any option of heddle_run_test])
#
# In REGEX, <MARK> stands for the file name and number of the line that ends in "// MARK".
function(error_test name regex)
  while(regex MATCHES "<([a-z_ ]+)>")
    set(mark ${CMAKE_MATCH_1})
    string(FIND "${source}" "// ${mark}\n" offset)
    if(offset LESS 0)
      message(FATAL_ERROR "No line of bad_kernels.c is marked \"${mark}\".")
    endif()
    string(SUBSTRING "${source}" 0 ${offset} before)
    string(REGEX MATCHALL "\n" ends "${before}\n")
    list(LENGTH ends line)
    string(REPLACE "<${mark}>" "[^ ]*bad_kernels.c:${line}" regex "${regex}")
  endwhile()
  cmake_path(GET name STEM case)
  heddle_run_test(errors.${name} ${program} ARGUMENTS ${case} ERROR "^heddle: ${regex}" ${ARGN})
endfunction()
set(both ENGINES simd reference)

heddle_run_test(errors.largest_launches ${program} ARGUMENTS largest_launches ${both})
error_test(wide_block "kernel at <launch> asks for 1025 threads per block. the limit is 1024. Lower thread_limit")
error_test(square_block "kernel at <launch> asks for 2048 threads per block. the limit is 1024")
error_test(vast_block "kernel at <launch> asks for 4294967296 threads per block. the limit is 1024")
error_test(deep_block "kernel at <launch> asks for 65 threads per block in z. the limit is 64")
error_test(tall_grid "kernel at <launch> asks for 65536 blocks in y. the limit is 65535. Lower num_teams")
error_test(negative_grid "kernel at <launch> has -1 in its num_teams clause")
error_test(dynamic_shared "kernel at <launch> asks for 1048576 bytes of shared memory.*ompx_dyn_cgroup_mem")
error_test(static_shared "kernel at <static_shared> asks for 1048576 bytes of shared memory.*smaller" ${both})

error_test(failed_allocation "the directive at <failed_allocation> cannot map 'vast.*cannot allocate")
error_test(vast_private_array "kernel at <vast_private_array> .*smaller private arrays" ${both})

error_test(missing_function "kernel at <missing_function> .*only_on_host" ENGINES auto simd reference)
error_test(missing_variable "kernel at <missing_variable> .*host_table" ${both})
error_test(missing_c_function "kernel at <missing_c_function> .*getenv" ${both})
error_test(missing_omp_function "kernel at <missing_omp_function> .*omp_display_env" ${both})
heddle_program_test(errors.type_information type_information.cpp ERROR "^heddle: kernel at .* it uses typeid" ${both})
error_test(unknown_assembly "kernel at <unknown_assembly> .*pmevent" ${both})

error_test(trap "kernel at <trap> failed at <trap itself> in block .*trap" ${both})
error_test(assertion "kernel at <assertion> failed at <assertion itself> .*assertion `cells.*> 0` failed" ${both})
error_test(abort_in_region "kernel at <abort_in_region> failed at <abort_in_region itself> .*abort" ${both})
error_test(error_directive "kernel at <error_directive> failed at <error_directive itself> .*no such cell" ${both})
error_test(trap_in_deferred_kernel "kernel at <trap_in_deferred_kernel> failed .*trap" ${both})
error_test(null_function "kernel at <null_function> failed .*pointer" ${both})

error_test(deadlock "kernel at <deadlock> .*deadlock: thread" ENGINES reference)
error_test(operations_that_differ
  "kernel at <operations_that_differ> .*deadlock: thread 0 waits in a shuffle .* while thread 16 waits in a vote" ${both})
error_test(barrier_under_recursion "kernel at <barrier_under_recursion> cannot be compiled: .*SIMD" ENGINES simd)
error_test(too_much_alloca "kernel at <too_much_alloca> failed .*alloca take more than 1 MiB" ENGINES simd)

# The runtime starts the compiler that lies beside it, so a copy of it gets one that crashes.
set(broken ${CMAKE_CURRENT_BINARY_DIR}/broken)
configure_file(crashing_compiler.sh ${broken}/heddle-compile COPYONLY)
add_test(NAME errors.compiler_crash.copy COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:heddle_runtime_library> ${broken})
set_property(TEST errors.compiler_crash.copy PROPERTY FIXTURES_SETUP broken_runtime)
error_test(compiler_crash "kernel at <launch> cannot be compiled: the compiler crashed .Segmentation fault"
  ENVIRONMENT LD_LIBRARY_PATH=${broken}:${PROJECT_BINARY_DIR}/lib REAL_COMPILER=${HEDDLE_PRIVATE_DIR}/heddle-compile)
set_property(TEST errors.compiler_crash.auto APPEND PROPERTY FIXTURES_REQUIRED broken_runtime)

set(program errors.bad_kernels.debug)
heddle_test_program(${program} bad_kernels.c -O0 -g)
error_test(trap.debug "kernel at <trap> failed at <trap itself> in block .*trap" ${both})
