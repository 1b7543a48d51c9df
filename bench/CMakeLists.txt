include(${PROJECT_SOURCE_DIR}/cmake/offloading_program.cmake)

set(cuda_twins ${CMAKE_CURRENT_BINARY_DIR}/cuda_twins.o)
add_custom_command(OUTPUT ${cuda_twins}
  COMMAND heddle_cli nvcc -O3 -c ${CMAKE_CURRENT_SOURCE_DIR}/workloads/kernels.cu -o ${cuda_twins}
  DEPENDS heddle_cli heddle_cudart workloads/kernels.cu VERBATIM)
foreach(gpu gfx1100 gfx942)
  add_custom_command(OUTPUT ${gpu}.o
    COMMAND heddle_cli hipcc --offload-arch=${gpu} -DFIND_TWIN=find_${gpu}_twin -c ${CMAKE_CURRENT_SOURCE_DIR}/workloads/kernels.cu -o ${gpu}.o
    DEPENDS heddle_cli heddle_cudart workloads/kernels.cu VERBATIM)
  list(APPEND cuda_twins ${CMAKE_CURRENT_BINARY_DIR}/${gpu}.o)
endforeach()

# The optimization flags are for the host's twins.
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.c)
heddle_add_program(heddle_bench heddle-bench
  SOURCES contender.c job.c main.c on_cuda.c on_opencl.c on_openmp.c results.c ${workloads} ${cuda_twins}
  HEADERS contender.h job.h results.h runner.h workload.h workloads/image.h workloads/quad.h
  FLAGS -O3 -Xarch_host -march=native -D_GNU_SOURCE -I. "-DWORKLOAD_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/workloads\""
    "-DHEDDLE_DRIVER=\"$<TARGET_FILE:heddle_opencl>\"" -I${PROJECT_SOURCE_DIR}/src $<TARGET_FILE:heddle_cudart>
    -lOpenCL -lm)
add_dependencies(heddle_bench heddle_opencl)

add_subdirectory(threading)
