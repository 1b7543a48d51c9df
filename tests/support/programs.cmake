# Tests that build a program with `heddle cc` or `heddle c++` and run it. Building is a test of its own (a CTest
# fixture), so `make` builds no test program and `ctest -R NAME` builds only what it runs.

set(HEDDLE_TEST_SUPPORT ${CMAKE_CURRENT_LIST_DIR})
set(HEDDLE_TEST_CACHE ${PROJECT_BINARY_DIR}/tests/cache CACHE PATH "The kernel cache of the tests")
set(HEDDLE_TEST_PROGRAMS ${PROJECT_BINARY_DIR}/tests/programs)
set(HEDDLE_TEST_TIMEOUT 120 CACHE STRING "The seconds that a test may take")
file(MAKE_DIRECTORY ${HEDDLE_TEST_PROGRAMS})

# heddle_test_program(PROGRAM SOURCE [FLAG ...])
#
# Builds ${HEDDLE_TEST_PROGRAMS}/PROGRAM, in the test PROGRAM.build, which sets up the fixture PROGRAM. A source
# that ends in .cpp is C++, and so on for .cu, .hip and .f90. It may include "expect.h", and the flags may name more sources.
function(heddle_test_program program source)
  cmake_path(ABSOLUTE_PATH source)
  set(driver cc -Wall $<$<BOOL:${HEDDLE_WERROR}>:-Werror> ${HEDDLE_SANITIZE_PROGRAM})
  if(source MATCHES "\\.cpp$")
    list(TRANSFORM driver REPLACE "^cc$" "c++")
  elseif(source MATCHES "\\.cu$")
    # It drops a plain -Werror.
    set(driver nvcc -Xcompiler -Wall $<$<BOOL:${HEDDLE_WERROR}>:-Xcompiler=-Werror=all>)
    string(REPLACE "," ";" sanitizers "${HEDDLE_SANITIZE}")
    list(TRANSFORM sanitizers PREPEND -Xcompiler=-fsanitize=)
    list(APPEND driver ${sanitizers})
  elseif(source MATCHES "\\.f90$")
    set(modules ${HEDDLE_TEST_PROGRAMS}/${program}.modules)
    file(MAKE_DIRECTORY ${modules})
    set(driver fortran -J${modules})
  elseif(source MATCHES "\\.hip$")
    set(driver hipcc -Wall $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
  endif()
  add_test(NAME ${program}.build
    COMMAND ${PROJECT_BINARY_DIR}/bin/heddle ${driver}
      -I${HEDDLE_TEST_SUPPORT} ${source} ${ARGN} -o ${HEDDLE_TEST_PROGRAMS}/${program}
    COMMAND_EXPAND_LISTS)
  set_tests_properties(${program}.build PROPERTIES FIXTURES_SETUP ${program} TIMEOUT ${HEDDLE_TEST_TIMEOUT})
endfunction()

# heddle_run_test(NAME PROGRAM [ENGINES auto simd reference] [ARGUMENTS ...] [ENVIRONMENT VARIABLE=VALUE ...]
#                 [CHECK] [OUTPUT FILE] [ERROR REGEX [STATUS NUMBER]])
#
# Runs a program of heddle_test_program under each engine (default: auto), as the test NAME.ENGINE. It passes if
# the program exits with 0, having printed exactly what FILE holds if that is given. With ERROR it has to exit
# with STATUS (default: 1), and its standard error has to be one line that matches REGEX. Write . for a semicolon.
# With CHECK it runs under `heddle check`, as the test NAME.check, and so has to be free of reports too.
function(heddle_run_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 arg "CHECK" "OUTPUT;ERROR;STATUS" "ENGINES;ARGUMENTS;ENVIRONMENT")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Test ${name} has unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_ENGINES)
    set(arg_ENGINES auto)
  endif()
  # Arm has one instruction set, so only the rest of such a test's environment says anything new.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND arg_ENVIRONMENT MATCHES "HEDDLE_ISA=")
    list(FILTER arg_ENVIRONMENT EXCLUDE REGEX "^HEDDLE_ISA=")
    if(NOT arg_ENVIRONMENT)
      return()
    endif()
  endif()

  set(expectations)
  if(DEFINED arg_OUTPUT)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT)
    list(APPEND expectations -DOUTPUT=${arg_OUTPUT})
  endif()
  if(DEFINED arg_ERROR)
    if(NOT DEFINED arg_STATUS)
      set(arg_STATUS 1)
    endif()
    list(APPEND expectations "-DERROR=${arg_ERROR}" -DSTATUS=${arg_STATUS})
  endif()
  set(command ${HEDDLE_TEST_PROGRAMS}/${program} ${arg_ARGUMENTS})
  if(arg_CHECK)
    list(PREPEND command ${PROJECT_BINARY_DIR}/bin/heddle check)
    set(arg_ENGINES check)
  endif()
  if(expectations)
    list(JOIN command "$<SEMICOLON>" command)
    set(command ${CMAKE_COMMAND} "-DCOMMAND=${command}" ${expectations} -P ${HEDDLE_TEST_SUPPORT}/check_run.cmake)
  endif()

  foreach(engine IN LISTS arg_ENGINES)
    string(REPLACE check auto setting ${engine})
    set(environment HEDDLE_ENGINE=${setting} HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE} ${arg_ENVIRONMENT})
    add_test(NAME ${name}.${engine} COMMAND ${command})
    set_tests_properties(${name}.${engine} PROPERTIES
      FIXTURES_REQUIRED ${program} ENVIRONMENT "${environment}" TIMEOUT ${HEDDLE_TEST_TIMEOUT})
  endforeach()
endfunction()

# heddle_program_test(NAME SOURCE [OPTIMIZE O0 O2] [FLAGS ...] [any option of heddle_run_test])
#
# Both of the above: builds the program NAME.LEVEL for each level (default: O2), and runs it.
function(heddle_program_test name source)
  set(run_options OUTPUT ERROR STATUS ENGINES ARGUMENTS ENVIRONMENT)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIMIZE;FLAGS;${run_options}")
  if(NOT arg_OPTIMIZE)
    set(arg_OPTIMIZE O2)
  endif()
  set(forwarded ${arg_UNPARSED_ARGUMENTS})
  foreach(option IN LISTS run_options)
    if(DEFINED arg_${option})
      list(APPEND forwarded ${option} ${arg_${option}})
    endif()
  endforeach()
  foreach(level IN LISTS arg_OPTIMIZE)
    heddle_test_program(${name}.${level} ${source} -${level} ${arg_FLAGS})
    heddle_run_test(${name}.${level} ${name}.${level} ${forwarded})
  endforeach()
endfunction()

# heddle_bug_test(NAME SOURCE MARK PROGRAM [ARGUMENT ...])
#
# The checker has to find in the program exactly the bugs that SOURCE has marked, as check/expect_bugs.sh says.
function(heddle_bug_test name source mark program)
  cmake_path(ABSOLUTE_PATH source)
  add_test(NAME ${name} COMMAND ${HEDDLE_TEST_SUPPORT}/../check/expect_bugs.sh $<TARGET_FILE:heddle_cli> ${source} ${mark}
    ${HEDDLE_TEST_PROGRAMS}/${program} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED ${program} ENVIRONMENT HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE} TIMEOUT ${HEDDLE_TEST_TIMEOUT})
endfunction()

# heddle_opencl_test(NAME TARGET ENGINE ...)
#
# Runs a plain OpenCL program under `heddle run` and each engine, as the test NAME.ENGINE.
function(heddle_opencl_test name target)
  target_link_libraries(${target} PRIVATE OpenCL m)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TEST_PROGRAMS})
  foreach(engine IN LISTS ARGN)
    add_test(NAME ${name}.${engine} COMMAND heddle_cli run $<TARGET_FILE:${target}>)
    set_tests_properties(${name}.${engine} PROPERTIES
      ENVIRONMENT "HEDDLE_ENGINE=${engine};HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE}" TIMEOUT ${HEDDLE_TEST_TIMEOUT})
  endforeach()
endfunction()
