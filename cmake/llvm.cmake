# Finds LLVM by its llvm-config, and takes every tool from that one installation. It comes before project(), as it
# also chooses the compilers.
set(HEDDLE_LLVM_VERSION 22)

function(is_our_llvm result llvm_config)
  execute_process(COMMAND ${llvm_config} --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "^${HEDDLE_LLVM_VERSION}\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(HEDDLE_LLVM_CONFIG NAMES llvm-config-${HEDDLE_LLVM_VERSION} llvm-config NAMES_PER_DIR VALIDATOR is_our_llvm)
if(NOT HEDDLE_LLVM_CONFIG)
  message(FATAL_ERROR "The PATH has no llvm-config of LLVM ${HEDDLE_LLVM_VERSION}. docs/install.md says how to get it.")
endif()
execute_process(COMMAND ${HEDDLE_LLVM_CONFIG} --prefix OUTPUT_VARIABLE HEDDLE_LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)

# A conda environment has the other libraries there too.
list(APPEND CMAKE_PREFIX_PATH ${HEDDLE_LLVM_PREFIX})

function(heddle_find_llvm_tool variable name)
  find_program(${variable} ${name} PATHS ${HEDDLE_LLVM_PREFIX}/bin ${HEDDLE_LLVM_PREFIX}/libexec/llvm NO_DEFAULT_PATH REQUIRED)
endfunction()

heddle_find_llvm_tool(HEDDLE_CLANG clang)
heddle_find_llvm_tool(HEDDLE_CLANGXX clang++)
if(NOT DEFINED CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER ${HEDDLE_CLANG})
endif()
if(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER ${HEDDLE_CLANGXX})
endif()
