# What `heddle cc` and `heddle nvcc` have clang load. They take all their symbols from the clang that loads them.
function(add_plugin target name source)
  add_library(${target} MODULE ${source})
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${HEDDLE_LLVM_PREFIX}/include)
  # An LLVM may be built without type information. Debug information for clang's classes would take megabytes.
  # clang keeps the setters of its syntax tree private, and repairing that tree is a plugin's job.
  target_compile_options(${target} PRIVATE -fno-rtti -g0 -fno-access-control -O1)
endfunction()

add_plugin(heddle_clang_plugin heddle-clang plugin.cpp)
add_plugin(heddle_cuda_plugin heddle-clang-cuda cuda/plugin.cpp)

# The headers that programs get in place of clang's wrappers for GPUs.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${HEDDLE_PRIVATE_DIR}/${header} COPYONLY)
endforeach()
