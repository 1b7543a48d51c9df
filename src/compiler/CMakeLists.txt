# The only program that links LLVM.
heddle_find_llvm_tool(HEDDLE_LINKER ld.lld)
find_library(HEDDLE_LLVM_LIBRARY LLVM-${HEDDLE_LLVM_VERSION} HINTS ${HEDDLE_LLVM_PREFIX}/lib REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(heddle_compile ${sources} kernel/libraries.S)
set_target_properties(heddle_compile PROPERTIES OUTPUT_NAME heddle-compile RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_include_directories(heddle_compile SYSTEM PRIVATE ${HEDDLE_LLVM_PREFIX}/include)
target_link_libraries(heddle_compile PRIVATE ${HEDDLE_LLVM_LIBRARY} PkgConfig::XXHASH stdc++ m)
set_source_files_properties(cpu/linker.c PROPERTIES
  COMPILE_DEFINITIONS "HEDDLE_LINKER=\"${HEDDLE_LINKER}\";HEDDLE_KERNEL_LIBRARIES=${HEDDLE_KERNEL_LIBRARIES}")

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
