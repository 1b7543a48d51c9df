# It takes the name of LLVM's library, which clang links into every offloading program.
heddle_add_library(heddle_omptarget omptarget ${HEDDLE_PRIVATE_DIR}
  binary.c constants.c data_directives.c devices.c directive.c environment.c forks.c geometry.c images.c interop.c
  launch.c libomp.c mapping.c members.c memory_routines.c parts.c range_tree.c report.c sections.c snapshots.c table.c
  table_routines.c update.c variables.c work_items.c)
target_compile_options(heddle_omptarget PRIVATE -fopenmp)
target_link_options(heddle_omptarget PRIVATE -fopenmp)
target_link_libraries(heddle_omptarget PRIVATE heddle_runtime_library heddle_base)
