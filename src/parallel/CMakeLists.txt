add_library(heddle_parallel STATIC balance.c cpus.c pool.c)
target_link_libraries(heddle_parallel PUBLIC heddle_base)
