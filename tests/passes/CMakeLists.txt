heddle_find_llvm_tool(HEDDLE_FILECHECK FileCheck)
heddle_find_llvm_tool(HEDDLE_ASSEMBLER llvm-as)
set(compiler ${HEDDLE_PRIVATE_DIR}/heddle-compile)

# A toolkit whose libdevice has one function, so that no test needs NVIDIA's.
set(toolkit ${CMAKE_CURRENT_BINARY_DIR}/toolkit)
file(MAKE_DIRECTORY ${toolkit}/nvvm/libdevice)
add_test(NAME passes.toolkit COMMAND ${HEDDLE_ASSEMBLER} ${CMAKE_CURRENT_SOURCE_DIR}/inputs/libdevice.ll
  -o ${toolkit}/nvvm/libdevice/libdevice.10.bc)
set_property(TEST passes.toolkit PROPERTY FIXTURES_SETUP toolkit_for_passes)

file(GLOB files CONFIGURE_DEPENDS *.ll)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME passes.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${compiler} ${file})
  set_tests_properties(passes.${name} PROPERTIES
    ENVIRONMENT "FILECHECK=${HEDDLE_FILECHECK};OBJDUMP=${HEDDLE_OBJDUMP};CUDA_HOME=${toolkit}")
endforeach()
set_property(TEST passes.link_libdevice PROPERTY FIXTURES_REQUIRED toolkit_for_passes)
add_test(NAME passes.none_is_missing COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/none_is_missing.sh ${compiler})
