file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(heddle_cli ${sources} ../opencl/options.c ../opencl/extensions.c ../runtime/tool.c ../runtime/files.c
  ../compiler/support/demangling.c)
configure_file(heddle_gdb.py ${HEDDLE_PRIVATE_DIR}/heddle_gdb.py COPYONLY)
set_target_properties(heddle_cli PROPERTIES OUTPUT_NAME heddle)
heddle_find_llvm_tool(HEDDLE_SYMBOLIZER llvm-symbolizer)
heddle_find_llvm_tool(HEDDLE_ARCHIVER llvm-ar)
target_compile_definitions(heddle_cli PRIVATE HEDDLE_HOST_TRIPLE="${HEDDLE_HOST_TRIPLE}"
  HEDDLE_CLANGXX="${HEDDLE_CLANGXX}" HEDDLE_ARCHIVER="${HEDDLE_ARCHIVER}"
  HEDDLE_LLVM_LINK="${HEDDLE_LLVM_LINK}" HEDDLE_SYMBOLIZER="${HEDDLE_SYMBOLIZER}"
  HEDDLE_CLANG="${HEDDLE_CLANG}" HEDDLE_LLVM_VERSION=${HEDDLE_LLVM_VERSION})
target_link_libraries(heddle_cli PRIVATE heddle_runtime_library heddle_base PkgConfig::JANSSON PkgConfig::XXHASH stdc++)
add_dependencies(heddle_cli heddle_host_check)
if(NOT HEDDLE_BORROWS_TOOLS)
  add_dependencies(heddle_cli heddle_host_pass heddle_clang_plugin heddle_cuda_plugin heddle_cudart)
endif()

foreach(command cc c++ fortran nvcc hipcc hip)
  add_custom_command(TARGET heddle_cli POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink heddle ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle-${command})
endforeach()
