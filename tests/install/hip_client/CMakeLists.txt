# A HIP project as people write them, which knows nothing of Heddle. Its kernels are in HIP's own language, or else in C++
# that HIP's compiler takes.
cmake_minimum_required(VERSION 3.25)
project(Client LANGUAGES CXX)
find_package(hip REQUIRED)

add_library(lanes STATIC lanes.hip)
if(GPU_TARGETS)
  set_source_files_properties(lanes.hip PROPERTIES LANGUAGE CXX)
  target_link_libraries(lanes PRIVATE hip::device)
else()
  enable_language(HIP)
endif()
add_executable(client main.cpp)
target_link_libraries(client PRIVATE lanes hip::host)
