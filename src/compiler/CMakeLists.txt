# The only program that links LLVM.
heddle_find_llvm_tool(HEDDLE_LINKER ld.lld)
find_library(HEDDLE_LLVM_LIBRARY LLVM-${HEDDLE_LLVM_VERSION} HINTS ${HEDDLE_LLVM_PREFIX}/lib REQUIRED)

# What kernel objects are linked against, by their sonames. A machine without -dev packages has those too, and so does
# one with a later release of the library.
heddle_find_llvm_tool(HEDDLE_OBJDUMP llvm-objdump)
foreach(library libsleef.so libm.so.6 libgcc_s.so.1 libc.so.6)
  find_library(HEDDLE_${library} ${library} REQUIRED)
  file(REAL_PATH ${HEDDLE_${library}} path)
  execute_process(COMMAND ${HEDDLE_OBJDUMP} --private-headers ${path} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" headers "${headers}")
  cmake_path(REPLACE_FILENAME path ${CMAKE_MATCH_1})
  list(APPEND kernel_libraries \"${path}\")
endforeach()
list(JOIN kernel_libraries "," kernel_libraries)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(heddle_compile ${sources} kernel/libraries.S)
set_target_properties(heddle_compile PROPERTIES OUTPUT_NAME heddle-compile RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_include_directories(heddle_compile SYSTEM PRIVATE ${HEDDLE_LLVM_PREFIX}/include)
target_link_libraries(heddle_compile PRIVATE ${HEDDLE_LLVM_LIBRARY} PkgConfig::XXHASH stdc++ m)
set_source_files_properties(cpu/linker.c PROPERTIES
  COMPILE_DEFINITIONS "HEDDLE_LINKER=\"${HEDDLE_LINKER}\";HEDDLE_KERNEL_LIBRARIES=${kernel_libraries}")

set(device_folder ${PROJECT_BINARY_DIR}/src/device)
set(libraries direct state_machine cpu nvidia opencl opencl_extensions common_clc)
list(TRANSFORM libraries REPLACE ".+" "${device_folder}/library_\\0.bc")
set_source_files_properties(kernel/libraries.S PROPERTIES INCLUDE_DIRECTORIES ${device_folder}
  COMPILE_DEFINITIONS "HEDDLE_LIBCLC=\"${HEDDLE_LIBCLC}\"" OBJECT_DEPENDS "${libraries};${HEDDLE_LIBCLC}")
add_dependencies(heddle_compile heddle_device_library)
# The translator of SPIR-V is to call ours: see spirv/translator.cpp.
target_link_options(heddle_compile PRIVATE LINKER:--export-dynamic-symbol=*addSPIRVBIsLoweringPass*)
# The cache knows the compiler by it.
target_link_options(heddle_compile PRIVATE LINKER:--build-id=sha1)
set_property(SOURCE watch/coverage.c APPEND PROPERTY COMPILE_DEFINITIONS HEDDLE_HOST_TRIPLE="${HEDDLE_HOST_TRIPLE}")
