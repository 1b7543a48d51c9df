# It takes the name of LLVM's library, which clang links into every offloading program.
add_library(heddle_omptarget SHARED
  constants.c data_directives.c devices.c directive.c environment.c geometry.c images.c interop.c launch.c
  libomp.c mapping.c memory_routines.c range_tree.c report.c table.c table_routines.c update.c work_items.c)
set_target_properties(heddle_omptarget PROPERTIES
  OUTPUT_NAME omptarget LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_compile_options(heddle_omptarget PRIVATE -fopenmp)
# The devices and their tables outlive any library that dlclose takes away.
target_link_options(heddle_omptarget PRIVATE -fopenmp LINKER:-z,nodelete)
target_link_libraries(heddle_omptarget PRIVATE heddle heddle_base)
