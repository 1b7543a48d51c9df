# Programs of the other suites, compiled by clang 19.
set(tests ${PROJECT_SOURCE_DIR}/tests)
foreach(source acceptance/openmp/generic_swap_until_settled.c acceptance/openmp/maps_members_mapper_update.c
    acceptance/openmp/nowait_diamond.c acceptance/openmp/reductions_mixed.c host/indirect.c host/mapping.c
    host/structs.c host/unified_memory.c device/classes.cpp device/printing.c device/regions.c
    device/static_locals.cpp)
  cmake_path(GET source STEM name)
  heddle_program_test(clang19.${name} ${tests}/${source})
  set_property(TEST clang19.${name}.O2.build PROPERTY ENVIRONMENT HEDDLE_CLANG=clang-19)
endforeach()
