# The unit tests link these objects, to reach what the library does not export.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.S)
add_library(heddle_runtime OBJECT ${sources})
set_source_files_properties(source.c source_coverage.c PROPERTIES
  COMPILE_DEFINITIONS "HEDDLE_CLANG=\"${HEDDLE_CLANG}\";HEDDLE_LLVM_LINK=\"${HEDDLE_LLVM_LINK}\"")
execute_process(COMMAND ${HEDDLE_LLVM_CONFIG} --version OUTPUT_VARIABLE llvm_release)
string(REGEX MATCH "^[0-9]+\\.[0-9]+" llvm_release ${llvm_release})
set_source_files_properties(dependencies.c PROPERTIES
  COMPILE_DEFINITIONS "HEDDLE_LLVM_RELEASE=\"${llvm_release}\"")
set_source_files_properties(cpu/object.c PROPERTIES COMPILE_DEFINITIONS HEDDLE_SLEEF="${HEDDLE_SLEEF}")
set_source_files_properties(spirv_translator.c PROPERTIES COMPILE_DEFINITIONS
  "HEDDLE_SPIRV_LIBRARY=\"libLLVMSPIRVLib.so.${llvm_release}\";HEDDLE_SYSTEM_LIBRARIES=\"/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}\"")
target_link_libraries(heddle_runtime PUBLIC heddle_check heddle_traits heddle_base PkgConfig::XXHASH ${CMAKE_DL_LIBS})

heddle_add_library(heddle_runtime_library heddle-runtime ${HEDDLE_PRIVATE_DIR})
target_link_libraries(heddle_runtime_library PRIVATE heddle_runtime PUBLIC heddle)
if(HEDDLE_SANITIZE)
  # These switch stacks, which the first two sanitizers cannot follow. The third would read the bytes before a kernel's
  # entry, which may be the first of a mapping.
  file(GLOB switching cpu/reference/*.c cpu/simd/*.c cpu/services.c)
  set_source_files_properties(${switching} PROPERTIES COMPILE_OPTIONS -fno-sanitize=address,thread,function)
endif()
if(NOT HEDDLE_BORROWS_TOOLS)
  add_dependencies(heddle_runtime_library heddle_compile)
endif()
