# It takes the name of LLVM's library, which clang links into every offloading program.
file(GLOB sources CONFIGURE_DEPENDS *.c)
heddle_add_library(heddle_omptarget omptarget ${HEDDLE_PRIVATE_DIR} ${sources})
target_link_options(heddle_omptarget PRIVATE -fopenmp)
target_link_libraries(heddle_omptarget PRIVATE heddle_runtime_library heddle_base)
