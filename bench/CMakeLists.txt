include(${PROJECT_SOURCE_DIR}/cmake/offloading_program.cmake)

# The optimization flags are for the host's twins.
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.c)
heddle_add_program(heddle_bench heddle-bench
  SOURCES contender.c job.c main.c on_opencl.c on_openmp.c results.c ${workloads}
  HEADERS contender.h job.h results.h runner.h workload.h workloads/image.h workloads/quad.h
  FLAGS -O3 -Xarch_host -march=native -D_GNU_SOURCE -I. "-DWORKLOAD_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/workloads\""
    "-DHEDDLE_DRIVER=\"$<TARGET_FILE:heddle_opencl>\"" -lOpenCL -lm)
add_dependencies(heddle_bench heddle_opencl)

add_subdirectory(threading)
