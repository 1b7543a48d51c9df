cmake_minimum_required(VERSION 3.25)

include(cmake/llvm.cmake)
project(Heddle VERSION 0.1.0 LANGUAGES C CXX ASM)

option(HEDDLE_WERROR "Treat warnings as errors" OFF)
option(BUILD_TESTING "Build the examples, benchmarks and tests too" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# What only Heddle itself loads or runs.
set(HEDDLE_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/heddle)

set(HEDDLE_WARNINGS -Wall -Wextra -Wshadow -Wstrict-prototypes $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
# On Arm, a plain char would have no sign.
add_compile_options(${HEDDLE_WARNINGS} -fsigned-char)
add_compile_definitions(_GNU_SOURCE HEDDLE_VERSION="${PROJECT_VERSION}" HEDDLE_LLVM_PREFIX="${HEDDLE_LLVM_PREFIX}")
include_directories(include src)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
# Before glibc 2.34, these are libraries of their own.
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
execute_process(COMMAND ${HEDDLE_CLANG} -dumpmachine OUTPUT_VARIABLE HEDDLE_HOST_TRIPLE OUTPUT_STRIP_TRAILING_WHITESPACE)

include(cmake/portable_files.cmake)
include(cmake/system_libraries.cmake)
include(cmake/hip_names.cmake)
include(cmake/libraries.cmake)
include(cmake/sanitizers.cmake)
# The builds of tests/sanitizers.sh and tests/arm/run.sh take the kernel compiler and clang's plugins from a plain one.
option(HEDDLE_BORROWS_TOOLS "Leave out what runs inside LLVM" OFF)

enable_testing()
foreach(folder src/base src/parallel src/context src/device src/check src/host_check src/compiler src/runtime src/openmp src/opencl
    src/cudart src/cudamath src/hip src/clang src/cli)
  add_subdirectory(${folder})
endforeach()
if(BUILD_TESTING)
  foreach(folder examples bench tests)
    add_subdirectory(${folder})
  endforeach()
endif()
include(cmake/install.cmake)
include(cmake/package.cmake)
