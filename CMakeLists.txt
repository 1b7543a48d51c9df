cmake_minimum_required(VERSION 3.25)

set(HEDDLE_LLVM_VERSION 22)
if(NOT DEFINED CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER clang-${HEDDLE_LLVM_VERSION})
endif()
project(Heddle VERSION 0.1.0 LANGUAGES C ASM)

option(HEDDLE_WERROR "Treat warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# What only Heddle itself loads or runs.
set(HEDDLE_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/heddle)

set(HEDDLE_WARNINGS -Wall -Wextra -Wshadow -Wstrict-prototypes $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
add_compile_options(${HEDDLE_WARNINGS})
add_compile_definitions(_GNU_SOURCE HEDDLE_VERSION="${PROJECT_VERSION}")
include_directories(src)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_program(HEDDLE_CLANG clang-${HEDDLE_LLVM_VERSION} REQUIRED)

enable_testing()
foreach(folder src/base src/parallel src/device src/compiler src/runtime src/openmp src/opencl src/cli examples bench tests)
  add_subdirectory(${folder})
endforeach()
include(cmake/install.cmake)
