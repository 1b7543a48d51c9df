file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(heddle_cli ${sources} ../opencl/options.c ../runtime/tool.c)
set_target_properties(heddle_cli PROPERTIES OUTPUT_NAME heddle)
find_program(HEDDLE_SYMBOLIZER llvm-symbolizer-${HEDDLE_LLVM_VERSION} REQUIRED)
target_compile_definitions(heddle_cli PRIVATE HEDDLE_SYMBOLIZER="${HEDDLE_SYMBOLIZER}"
  HEDDLE_CLANG="${HEDDLE_CLANG}" HEDDLE_LLVM_VERSION=${HEDDLE_LLVM_VERSION})
target_link_libraries(heddle_cli PRIVATE heddle_runtime_library heddle_base PkgConfig::JANSSON PkgConfig::XXHASH)
if(NOT HEDDLE_SANITIZE)
  add_dependencies(heddle_cli heddle_clang_plugin)
endif()

foreach(command cc c++)
  add_custom_command(TARGET heddle_cli POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink heddle ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle-${command})
endforeach()
