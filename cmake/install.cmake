# An installation has the layout of the build folder, since the parts find each other by it.
include(CMakePackageConfigHelpers)

set_target_properties(heddle_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/heddle")
set_target_properties(heddle_runtime_library heddle_omptarget heddle_opencl heddle_cudart
  heddle_cublas heddle_curand heddle_cufft heddle_cusparse
  PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
install(TARGETS heddle_cli DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/bin/heddle-cc ${PROJECT_BINARY_DIR}/bin/heddle-c++ ${PROJECT_BINARY_DIR}/bin/heddle-nvcc
  ${PROJECT_BINARY_DIR}/bin/heddle-fortran ${PROJECT_BINARY_DIR}/bin/heddle-hipcc ${PROJECT_BINARY_DIR}/bin/heddle-hip
  DESTINATION bin)
install(TARGETS heddle EXPORT Heddle DESTINATION lib)
install(DIRECTORY include/heddle DESTINATION include)
install(TARGETS heddle_runtime_library LIBRARY DESTINATION lib/heddle NAMELINK_SKIP)
install(TARGETS heddle_compile heddle_clang_plugin heddle_cuda_plugin heddle_host_pass heddle_host_check
  heddle_omptarget heddle_opencl heddle_cudart
  heddle_cublas heddle_curand heddle_cufft heddle_cusparse
  DESTINATION lib/heddle)
install(DIRECTORY ${HEDDLE_PRIVATE_DIR}/cuda ${HEDDLE_PRIVATE_DIR}/hip DESTINATION lib/heddle USE_SOURCE_PERMISSIONS)
# Not for the package, which holds nothing of conda-forge's.
install(DIRECTORY ${HEDDLE_PRIVATE_DIR}/spirv DESTINATION lib/heddle OPTIONAL COMPONENT translator EXCLUDE_FROM_ALL)
install(FILES src/cli/heddle_gdb.py DESTINATION lib/heddle)
install(DIRECTORY src/clang/include DESTINATION lib/heddle)
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/register_opencl.cmake)

install(FILES packaging/heddle.1 DESTINATION share/man/man1)
install(FILES packaging/heddle.bash DESTINATION share/bash-completion/completions RENAME heddle)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/heddle)
install(DIRECTORY docs DESTINATION share/doc/heddle)

configure_file(packaging/heddle.pc.in heddle.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/heddle.pc DESTINATION lib/pkgconfig)

write_basic_package_version_file(HeddleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT Heddle NAMESPACE Heddle:: FILE HeddleTargets.cmake DESTINATION lib/cmake/Heddle)
install(FILES packaging/HeddleConfig.cmake ${PROJECT_BINARY_DIR}/HeddleConfigVersion.cmake
  DESTINATION lib/cmake/Heddle)
