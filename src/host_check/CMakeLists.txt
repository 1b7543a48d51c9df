# What `heddle check` preloads. It is loaded into programs of any kind, so it has no sanitizer and needs only the C library.
add_library(heddle_host_check MODULE heap.c host.c)
set_target_properties(heddle_host_check PROPERTIES OUTPUT_NAME heddle-host-check LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_compile_options(heddle_host_check PRIVATE -fno-sanitize=all -fno-builtin)
target_link_options(heddle_host_check PRIVATE -fno-sanitize=all)

# What --check has clang load.
add_library(heddle_host_pass MODULE instrument.cpp)
set_target_properties(heddle_host_pass PROPERTIES
  CXX_STANDARD 20 OUTPUT_NAME heddle-host-pass PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_include_directories(heddle_host_pass SYSTEM PRIVATE ${HEDDLE_LLVM_PREFIX}/include)
target_compile_options(heddle_host_pass PRIVATE -fno-sanitize=all -fno-rtti -g0 -O1)
target_link_options(heddle_host_pass PRIVATE -fno-sanitize=all)
