# What `heddle cc` has clang load. It takes all its symbols from the clang that loads it.
add_library(heddle_clang_plugin MODULE plugin.cpp)
set_target_properties(heddle_clang_plugin PROPERTIES
  CXX_STANDARD 20 OUTPUT_NAME heddle-clang PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_include_directories(heddle_clang_plugin SYSTEM PRIVATE ${HEDDLE_LLVM_PREFIX}/include)
# An LLVM may be built without type information. Debug information for clang's classes would take megabytes.
# clang keeps the setters of its syntax tree private, and repairing that tree is the plugin's job.
target_compile_options(heddle_clang_plugin PRIVATE -fno-rtti -g0 -fno-access-control -O1)

# The headers that programs get in place of clang's wrappers for GPUs.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${HEDDLE_PRIVATE_DIR}/${header} COPYONLY)
endforeach()
