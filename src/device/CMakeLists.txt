# The device library, as pieces of bitcode that the compiler carries inside it: one for each way of running teams,
# what the CPU engines put under NVIDIA's intrinsics, the whole library for a GPU, and OpenCL's built-in functions.
heddle_find_llvm_tool(HEDDLE_LLVM_LINK llvm-link)

# C23 lets the many entry points whose signatures clang dictates leave unused parameters unnamed.
set(device_flags --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx80 --cuda-path=/nonexistent
    -nogpulib -O2 -fno-math-errno -ffp-contract=off -fno-strict-aliasing
    -fno-vectorize -fno-slp-vectorize -I${PROJECT_SOURCE_DIR}/src ${HEDDLE_WARNINGS})
set(flags_for.c -std=gnu23 -ffreestanding)
set(flags_for.cl -cl-std=CL3.0 -Xclang -cl-ext=+all -D__opencl_c_atomic_order_seq_cst -D__opencl_c_atomic_scope_device
    -Wno-unused-parameter)

function(compile_for_device result)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  foreach(source IN LISTS sources)
    string(MAKE_C_IDENTIFIER ${source} name)
    cmake_path(GET source EXTENSION extension)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
    add_custom_command(OUTPUT ${object}
      COMMAND ${HEDDLE_CLANG} ${device_flags} ${flags_for${extension}} -MD -MF ${object}.d -emit-llvm -c
              ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
      DEPENDS ${source} DEPFILE ${object}.d COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

function(link_for_device name)
  add_custom_command(OUTPUT ${name}.bc COMMAND ${HEDDLE_LLVM_LINK} ${ARGN} -o ${name}.bc DEPENDS ${ARGN} VERBATIM)
endfunction()

compile_for_device(common *.c openmp/*.c libc/*.c fortran/*.c)
compile_for_device(math math/*.c)
compile_for_device(direct team/direct.c)
compile_for_device(state_machine team/state_machine.c)
compile_for_device(cpu cpu/*.c)
compile_for_device(nvidia nvidia/*.c)
compile_for_device(opencl opencl/*.cl)
compile_for_device(opencl_extensions opencl/extensions/*.cl)
link_for_device(library_opencl ${opencl})
link_for_device(library_opencl_extensions ${opencl_extensions})
link_for_device(library_direct ${common} ${math} ${direct})
link_for_device(library_state_machine ${common} ${math} ${state_machine})
link_for_device(library_cpu ${cpu})
# A GPU gets its real functions from libdevice.
list(FILTER math INCLUDE REGEX complex_functions)
link_for_device(library_nvidia ${common} ${math} ${state_machine} ${nvidia})

# Only to read the names of libclc's 10,000 functions takes as long as to compile a kernel, so the usual ones
# get a library of their own.
heddle_find_llvm_tool(HEDDLE_LLVM_EXTRACT llvm-extract)
set(usual_functions
  "convert_(u?char|u?short|u?int|float|double)[234]?(_sat)?" "vload(_half)?[2348]?" "vstore[2348]" min max clamp abs
  rotate select bitselect m[ua][ld]24 mul_hi popcount clz any all isnan isinf isfinite dot cross mix step smoothstep
  sign "(fast_)?(length|distance|normalize)")
list(JOIN usual_functions "|" usual_functions)
add_custom_command(OUTPUT library_common_clc.bc
  COMMAND ${HEDDLE_LLVM_EXTRACT} --recursive --keep-const-init "--rfunc=^_Z[0-9]+(${usual_functions})(Dv|[a-z]+$|mP|f)"
          ${HEDDLE_LIBCLC} -o library_common_clc.bc
  DEPENDS ${HEDDLE_LIBCLC} VERBATIM)

add_custom_target(heddle_device_library ALL DEPENDS library_direct.bc library_state_machine.bc library_cpu.bc
  library_nvidia.bc library_opencl.bc library_opencl_extensions.bc library_common_clc.bc)
