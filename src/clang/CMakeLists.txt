# What `heddle cc` has clang load. It takes all its symbols from the clang that loads it.
add_library(heddle_clang_plugin MODULE plugin.cpp)
set_target_properties(heddle_clang_plugin PROPERTIES
  OUTPUT_NAME heddle-clang PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_include_directories(heddle_clang_plugin SYSTEM PRIVATE ${HEDDLE_LLVM_PREFIX}/include)
# An LLVM may be built without type information. Debug information for clang's classes would take megabytes.
target_compile_options(heddle_clang_plugin PRIVATE -fno-rtti -g0)
