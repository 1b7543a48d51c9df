# The OpenCL driver, which an ICD loader opens.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(heddle_opencl MODULE ${sources} ../openmp/coverage.c)
set_target_properties(heddle_opencl PROPERTIES
  OUTPUT_NAME heddle-opencl LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
# The loader defines the same names, and must not be what the dispatch table points to.
target_link_options(heddle_opencl PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete ${HEDDLE_NO_UNDEFINED})
target_link_libraries(heddle_opencl PRIVATE heddle_runtime_library heddle_base PkgConfig::XXHASH)
