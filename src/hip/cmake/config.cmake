# The targets of all the packages of ROCm that Heddle stands in for.
get_filename_component(_heddle_hip "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
set(HIP_RUNTIME rocclr)
set(HIP_HIPCC_EXECUTABLE "${_heddle_hip}/bin/hipcc")
set(hip_HIPCC_EXECUTABLE "${HIP_HIPCC_EXECUTABLE}")
foreach(_name hip HIP)
  set(${_name}_INCLUDE_DIR "${_heddle_hip}/include")
  set(${_name}_INCLUDE_DIRS "${_heddle_hip}/include")
  set(${_name}_LIBRARIES hip::host hip::device)
endforeach()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
if(TARGET hip::host)
  return()
endif()

add_library(hip::host INTERFACE IMPORTED)
set_target_properties(hip::host PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_heddle_hip}/include"
  INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1
  INTERFACE_LINK_LIBRARIES "${_heddle_hip}/lib/libamdhip64.so")
foreach(_name hip::amdhip64 hip::device hip-lang::host hip-lang::device hip::hipcub roc::rocthrust
    roc::hipblas hip::hiprand hip::hipfft roc::hipsparse)
  add_library(${_name} INTERFACE IMPORTED)
  if(_name MATCHES "::(hip(blas|rand|fft|sparse))")
    set_property(TARGET ${_name} PROPERTY INTERFACE_LINK_LIBRARIES "${_heddle_hip}/lib/lib${CMAKE_MATCH_1}.so")
  endif()
  set_property(TARGET ${_name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hip::host)
endforeach()

# This one is for projects whose C++ compiler is HIP's.
set_property(TARGET hip::device PROPERTY INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-xhip>")
foreach(_name IN LISTS GPU_TARGETS AMDGPU_TARGETS)
  set_property(TARGET hip::device APPEND PROPERTY INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:--offload-arch=${_name}>")
endforeach()
