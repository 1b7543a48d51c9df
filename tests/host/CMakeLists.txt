# The host's OpenMP runtime, as programs see it. It does not depend on the engine, so one is enough.
foreach(name mapping structs strided_updates unified_memory routines overtaking)
  heddle_program_test(host.${name} ${name}.c)
endforeach()
heddle_program_test(host.devices devices.c ENVIRONMENT HEDDLE_DEVICES=3)
heddle_program_test(host.indirect indirect.c ENGINES simd reference)
heddle_program_test(host.objects objects.cpp)
heddle_program_test(host.globals globals.c FLAGS ${CMAKE_CURRENT_SOURCE_DIR}/globals_elsewhere.c)
heddle_program_test(host.concurrency concurrency.c ENGINES auto reference)

heddle_test_program(host.plugin plugin.c -O2 -shared -fPIC)
heddle_program_test(host.loading loading.c ARGUMENTS ${HEDDLE_TEST_PROGRAMS}/host.plugin)
heddle_program_test(host.outliving outliving.c ARGUMENTS ${HEDDLE_TEST_PROGRAMS}/host.plugin
  ERROR "only a part is on the device, as 16 bytes at 0x")
set_property(TEST host.loading.O2.auto host.outliving.O2.auto APPEND PROPERTY FIXTURES_REQUIRED host.plugin)

heddle_test_program(host.eager_plugin eager_plugin.c -O2 -shared -fPIC)
heddle_program_test(host.loading_at_once loading_at_once.c FLAGS -rdynamic
  ARGUMENTS ${HEDDLE_TEST_PROGRAMS}/host.eager_plugin)
heddle_run_test(host.loading_at_once host.loading_at_once.O2 CHECK ARGUMENTS ${HEDDLE_TEST_PROGRAMS}/host.eager_plugin)
set_property(TEST host.loading_at_once.O2.auto host.loading_at_once.check APPEND PROPERTY FIXTURES_REQUIRED host.eager_plugin)

heddle_test_program(host.placement placement.c -O2)
function(placement_test name)
  heddle_run_test(host.placement.${name} host.placement ARGUMENTS ${name} ENVIRONMENT ${ARGN})
endfunction()
placement_test(by_default)
placement_test(host_is_default OMP_DEFAULT_DEVICE=1)
placement_test(offload_disabled OMP_TARGET_OFFLOAD=disabled)
placement_test(shape_from_routines OMP_TARGET_OFFLOAD=mandatory)
placement_test(shape_from_variables OMP_NUM_TEAMS=5 OMP_TEAMS_THREAD_LIMIT=48)
placement_test(large_thread_limit)

heddle_test_program(host.mistakes mistakes.c -O2)
function(mistake_test name message)
  heddle_run_test(host.mistakes.${name} host.mistakes ARGUMENTS ${name} ERROR "^heddle: ${message}"
    ENVIRONMENT ${ARGN})
endfunction()
set(here "the directive at .*mistakes.c:[0-9]+")
mistake_test(growing_a_mapping "the directive at .*mistakes.c:11 maps 'array.2:6.' .24 bytes.*'array.0:4.'.*cannot grow")
mistake_test(absent_in_map "${here} needs 'array' .32 bytes. to be present on device 0")
mistake_test(absent_in_update "${here} needs 'array' .32 bytes. to be present on device 0")
mistake_test(null_pointer "${here} maps 'pointer.0:4.' .16 bytes. through a null pointer")
mistake_test(negative_length "${here} names 'array.0:length.' .* negative length")
mistake_test(too_much_memory "${here} .*'pointer.* .70368744177664 bytes")
mistake_test(no_such_device "${here} asks for device 7, .* Change its device clause")
mistake_test(no_such_default_device "${here} asks for device 7, .* Change OMP_DEFAULT_DEVICE" OMP_DEFAULT_DEVICE=7)
mistake_test(no_such_device_in_routine "omp_target_alloc asks for device 7")
mistake_test(negative_teams "kernel at .*mistakes.c:[0-9]+ has -4 in its num_teams clause")
mistake_test(bare_kernel "${here} launches an ompx_bare kernel on the host" OMP_TARGET_OFFLOAD=disabled)

heddle_test_program(host.survival survival.c -O2)
foreach(name forks exit_in_flight own_handlers own_llvm large_stacks many_launches main_ends_its_thread
    main_ends_first exit_beside_a_task cancelled_launcher)
  heddle_run_test(host.survival.${name} host.survival ARGUMENTS ${name} ENGINES auto reference)
endforeach()

heddle_test_program(host.deferred deferred.c -O2 -fopenmp-version=52)
foreach(name random_graphs every_kind_of_wait sets_and_all_memory overlaps_the_host keeps_the_default_device
    task_reduction long_chains forks_with_regions_under_way exit_waits_for_regions main_ends_its_thread
    local_pointer_is_gone mapped_pointer_is_attached)
  heddle_run_test(host.deferred.${name} host.deferred ARGUMENTS ${name})
endforeach()
# With cancellation, libomp runs the tasks.
heddle_run_test(host.deferred.local_pointer_in_libomp host.deferred ARGUMENTS local_pointer_is_gone
  ENVIRONMENT OMP_CANCELLATION=true)
