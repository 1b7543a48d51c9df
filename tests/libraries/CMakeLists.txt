# The two public libraries, through their headers alone.
function(library_test name)
  add_executable(library_${name} ${name}.c)
  target_include_directories(library_${name} PRIVATE ..)
  target_link_libraries(library_${name} PRIVATE heddle unit_support)
  set_target_properties(library_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TEST_PROGRAMS})
  add_test(NAME libraries.${name} COMMAND library_${name} ${ARGN})
  set_tests_properties(libraries.${name} PROPERTIES TIMEOUT ${HEDDLE_TEST_TIMEOUT})
endfunction()

library_test(parallel pool omp tbb seq executor)
library_test(context)
library_test(scores)

# It loads the library itself.
add_executable(library_forks forks.c)
target_include_directories(library_forks PRIVATE ..)
target_compile_definitions(library_forks PRIVATE HEDDLE_LIBRARY="$<TARGET_FILE:heddle>")
target_link_libraries(library_forks PRIVATE unit_support ${CMAKE_DL_LIBS})
add_dependencies(library_forks heddle)
add_test(NAME libraries.forks COMMAND library_forks)

# GCC's OpenMP library in place of LLVM's.
add_test(NAME libraries.parallel.libgomp COMMAND library_parallel omp)
set_tests_properties(libraries.parallel.libgomp PROPERTIES ENVIRONMENT LD_PRELOAD=libgomp.so.1 TIMEOUT ${HEDDLE_TEST_TIMEOUT})

heddle_program_test(libraries.borrowed_threads borrowed_threads.c ENVIRONMENT HEDDLE_BACKEND=omp
  FLAGS -I${PROJECT_SOURCE_DIR}/include $<TARGET_LINKER_FILE:heddle> -Wl,-rpath,$<TARGET_FILE_DIR:heddle>)

# The fuzzer has to see the library's code too.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/context/*.c ${PROJECT_SOURCE_DIR}/src/base/*.c)
add_executable(fuzz_selectors EXCLUDE_FROM_ALL fuzz_selectors.c ${sources})
target_compile_options(fuzz_selectors PRIVATE -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_libraries(fuzz_selectors PRIVATE heddle_base)
target_link_options(fuzz_selectors PRIVATE -fsanitize=fuzzer,address,undefined)
set_target_properties(fuzz_selectors PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TEST_PROGRAMS} EXPORT_COMPILE_COMMANDS OFF)
