# The libraries that Heddle links kernels and programs with. Each goes by its soname, which a machine without -dev
# packages has too, and so does one with a later release of the library.
heddle_find_llvm_tool(HEDDLE_OBJDUMP llvm-objdump)

function(path_by_soname result library)
  file(REAL_PATH ${library} path)
  execute_process(COMMAND ${HEDDLE_OBJDUMP} --private-headers ${path} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" headers "${headers}")
  cmake_path(NORMAL_PATH library)
  cmake_path(REPLACE_FILENAME library ${CMAKE_MATCH_1})
  set(${result} ${library} PARENT_SCOPE)
endfunction()

find_library(HEDDLE_SLEEF_LIBRARY sleef REQUIRED)
path_by_soname(HEDDLE_SLEEF ${HEDDLE_SLEEF_LIBRARY})
find_library(HEDDLE_OPENMP_LIBRARY omp REQUIRED)
path_by_soname(HEDDLE_OPENMP ${HEDDLE_OPENMP_LIBRARY})

set(HEDDLE_KERNEL_LIBRARIES \"${HEDDLE_SLEEF}\")
foreach(name libm.so.6 libgcc_s.so.1 libc.so.6)
  execute_process(COMMAND ${HEDDLE_CLANG} -print-file-name=${name} OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT IS_ABSOLUTE ${path})
    message(FATAL_ERROR "${HEDDLE_CLANG} finds no ${name}.")
  endif()
  cmake_path(GET path PARENT_PATH folder)
  file(REAL_PATH ${folder} folder)
  string(APPEND HEDDLE_KERNEL_LIBRARIES ,\"${folder}/${name}\")
endforeach()
