include(${PROJECT_SOURCE_DIR}/cmake/offloading_program.cmake)

file(GLOB workloads CONFIGURE_DEPENDS workloads/*.c)
heddle_add_program(heddle_bench heddle-bench
  SOURCES job.c main.c on_heddle.c on_pocl.c ${workloads}
  HEADERS job.h runner.h workload.h workloads/image.h
  FLAGS -D_GNU_SOURCE -I. "-DWORKLOAD_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/workloads\"" -lOpenCL -lm)
