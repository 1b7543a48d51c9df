# Valid programs that clang alone compiles wrongly, or that need more of the runtime than LLVM's gives.
set(here ${CMAKE_CURRENT_SOURCE_DIR})

function(repair_test source)
  string(REPLACE ".c" "" name ${source})
  string(REGEX REPLACE "pp$" "_cxx" name ${name})
  heddle_program_test(repairs.${name} ${source} ${ARGN})
endfunction()

repair_test(own_names.c FLAGS -lm)
repair_test(own_names.cpp OPTIMIZE O0)
repair_test(declared_variables.c FLAGS ${here}/declared_elsewhere.c)
repair_test(declared_variables.cpp OPTIMIZE O0 FLAGS -fvisibility=hidden)
repair_test(local_storage.c OPTIMIZE O0 O2 ENGINES auto reference)
repair_test(region_globals.c OPTIMIZE O0 O2)
repair_test(members.c)
heddle_run_test(repairs.two_separate_parts repairs.members.O2 ARGUMENTS two_separate_parts
  ERROR "uses 'array' .* 'array.0:2.' .* 'array.4:2.' .* are mapped separately")
repair_test(sections.c)
repair_test(objects.cpp OPTIMIZE O0 O2)
repair_test(mappers.cpp)
repair_test(member_copies.cpp OPTIMIZE O0 O2)
repair_test(loops_in_order.c OPTIMIZE O0 O2 ENGINES auto reference)
repair_test(reductions.cpp OPTIMIZE O0 O2 ENGINES simd reference)
repair_test(debugged_arrays.c OPTIMIZE O0 FLAGS -g)
repair_test(calls_and_locks.c OPTIMIZE O0 O2)
# The checker reports any use of the host's memory, which on the CPU could give the right result by chance.
foreach(name objects_cxx mappers_cxx member_copies_cxx region_globals loops_in_order reductions_cxx)
  heddle_run_test(repairs.${name} repairs.${name}.O2 CHECK)
endforeach()

heddle_test_program(repairs.shared_variables.so shared_variables.cpp -O2 -shared -fPIC -DLIBRARY)
repair_test(shared_variables.cpp FLAGS ${HEDDLE_TEST_PROGRAMS}/repairs.shared_variables.so ENGINES simd reference)
set_property(TEST repairs.shared_variables_cxx.O2.build PROPERTY FIXTURES_REQUIRED repairs.shared_variables.so)

add_test(NAME repairs.combinations
  COMMAND python3 ${here}/combinations.py $<TARGET_FILE:heddle_cli> ${HEDDLE_CLANG} 3 40)
set_tests_properties(repairs.combinations PROPERTIES
  ENVIRONMENT HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE} TIMEOUT ${HEDDLE_TEST_TIMEOUT})
