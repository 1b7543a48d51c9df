# A CUDA project as people write them, which knows nothing of Heddle.
cmake_minimum_required(VERSION 3.25)
project(Client LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)

add_library(scale STATIC scale.cu)
add_executable(client launch.cu main.cpp)
set_target_properties(scale client PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "70;90")
target_link_libraries(client PRIVATE scale CUDA::cudart)
