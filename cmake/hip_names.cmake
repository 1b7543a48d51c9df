heddle_find_llvm_tool(HEDDLE_NM llvm-nm)
set(HEDDLE_HIP_TRANSLATE ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/src/hip/translate.py)

# Has a library of CUDA's export each function under HIP's name too, unless it defines that itself.
function(export_hip_names target)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}_hip.ld)
  add_custom_command(TARGET ${target} PRE_LINK
    COMMAND ${HEDDLE_HIP_TRANSLATE} exports ${HEDDLE_NM} ${script} $<TARGET_OBJECTS:${target}> COMMAND_EXPAND_LISTS VERBATIM)
  target_link_options(${target} PRIVATE ${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${PROJECT_SOURCE_DIR}/src/hip/names.txt)
endfunction()
