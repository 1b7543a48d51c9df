#!/bin/bash
# commands.sh BUILD NAME: runs the function test_NAME in a scratch folder that holds main.c and square.c.
set -euo pipefail
build=$(realpath "$1")
PATH=$build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
here=$(dirname "$(realpath "$0")")
cp "$here"/{main,square}.c "$scratch"
cd "$scratch"

# expect STATUS STREAM REGEX COMMAND...: STREAM, out or err, has a line that matches, and the other is empty.
expect() {
    local want=$1 stream=$2 pattern=$3 status=0
    shift 3
    "$@" >out 2>err || status=$?
    cat out err
    [[ $status == "$want" ]]
    grep -Eq -- "$pattern" "$stream"
    cat out err | cmp - "$stream"
}

test_help_and_version() {
    for command in 'cc' 'c\+\+' 'run' 'explain' 'info'; do
        expect 0 out "^  $command " heddle --help
    done
    expect 0 out '^heddle [0-9]+\.[0-9]+\.[0-9]+$' heddle --version
    expect 0 out 'clang version' heddle cc --version
    expect 0 err 'clang version' heddle cc -v
}

test_wrong_usage() {
    expect 2 err '^Usage: heddle' heddle
    expect 2 err "no command 'weave'" heddle weave
    expect 2 err "no option '--weave'" heddle --weave
    expect 2 err 'takes no arguments' heddle info all
    expect 1 err 'no input files' heddle cc
    expect 1 err 'cannot write to standard output' sh -c 'heddle --help >/dev/full'
}

test_info_follows_the_settings() {
    expect 0 out 'threads per block +1024$' heddle info
    expect 0 out 'instruction set +sse4.2$' env HEDDLE_ISA=sse4.2 heddle info
    expect 0 out 'workers +3$' env HEDDLE_THREADS=3 heddle info
    expect 0 out 'kernel cache +/.*/kernels$' env HEDDLE_CACHE_DIR="$scratch/kernels" heddle info
    expect 1 err 'HEDDLE_ENGINE' env HEDDLE_ENGINE=steam heddle info
}

test_run_passes_arguments_and_status_on() {
    # shellcheck disable=SC2016 # for the inner shell to expand
    expect 7 out '^a b;--help$' heddle run sh -c 'echo "$0;$1"; exit 7' 'a b' --help
    expect 2 err 'run takes a program' heddle run
    expect 127 err "cannot run 'no such program'" heddle run 'no such program'
    expect 126 err 'Permission denied' heddle run ./main.c
    expect 1 err 'HEDDLE_OPENCL_TYPE.*cpu, gpu and any' env HEDDLE_OPENCL_TYPE=fpga heddle run true
}

test_explain_runs_a_program() {
    heddle cc -O2 main.c square.c -o program
    expect 0 out '^kernel at square.c:[0-9]+, for blocks of .*: SIMD engine' heddle explain ./program
    expect 0 out 'reference engine, because HEDDLE_ENGINE' env HEDDLE_ENGINE=reference heddle explain ./program
    expect 2 err 'explain takes a program' heddle explain
}

# Each line of the kernels says in a comment what is to be said of it.
test_explain_finds_the_shape_of_each_access() {
    cp "$here/shapes.cl" 'my shapes.cl'
    for type in int size_t; do
        HEDDLE_ISA=avx2 heddle explain 'my shapes.cl' --block 8,8 -D "index_t=$type" | tee explained
        grep -no ' // .*' 'my shapes.cl' | sed -E 's|^([0-9]+): // |\1 |' >wanted
        sed -nE 's/^    my shapes.cl:([0-9]+) +/\1 /p' explained | sed 's/, after a test//' | diff wanted -
        grep -A1 '(rows), for blocks of 8,8,1' explained | grep 'vector width 16, as 2 rows of 8'
        grep -A1 '(walk)' explained | grep 'vector width 1, since'
        grep '(wait).*reference engine, because its threads may wait' explained
    done
}

test_explain_refuses_bad_source() {
    echo 'kernel void broken(void) { nothing; }' >broken.cl
    : >empty.cl
    expect 1 err 'broken.cl:1:28: error' heddle explain broken.cl
    expect 1 err 'empty.cl has no kernel' heddle explain empty.cl
    expect 1 err 'cannot read missing.cl' heddle explain missing.cl
    expect 2 err "'-o' is no option" heddle explain empty.cl -o out
    expect 2 err 'takes one to three sizes' heddle explain empty.cl --block 16,
    expect 2 err 'product of up to 1024' heddle explain -- empty.cl -DX --block=64x32
    expect 127 err 'no program; build it first' heddle explain main.c
}

test_an_installation_works_and_registers_the_driver() {
    cmake --install "$build" --prefix "$scratch/my prefix"
    "my prefix/bin/heddle-cc" main.c square.c -o program
    HEDDLE_LOG=1 ./program 2>&1 | grep 'my prefix/lib/heddle/heddle-compile' >/dev/null
    OCL_ICD_VENDORS="$scratch/my prefix/etc/OpenCL/vendors" "$build/tests/programs/acceptance_work_item_functions"
    DESTDIR=$scratch/staged cmake --install "$build" --prefix /usr
    grep -x /usr/lib/heddle/libheddle-opencl.so staged/etc/OpenCL/vendors/heddle.icd
}

test_programs_need_no_environment() {
    heddle cc -O2 main.c square.c -o program
    env -i HEDDLE_CACHE_DIR="$HEDDLE_CACHE_DIR" ./program
}

test_one_word_drivers() {
    heddle-cc -c square.c
    nm square.o | grep ' T square_on_device$'
    heddle-c++ -x c++ main.c square.c -o program
    nm program | grep ' T _Z16square_on_devicei$'
    ./program
}

test_separate_steps_have_no_warnings() {
    heddle cc -Wall -Werror -MD -c main.c square.c
    grep '^square.o:.* square.c' square.d
    heddle cc -Werror -E square.c | grep '^#pragma omp target map'
    heddle cc -Werror -fsyntax-only square.c
    ar rc libsquare.a square.o
    heddle cc -Werror main.o -L. -lsquare -o program
    ./program
}

test_shared_library_in_a_plain_program() {
    heddle cc -Werror -shared -fPIC square.c -o libsquare.so
    clang-22 main.c ./libsquare.so -o program
    ./program
}

test_gpu_flags_are_replaced() {
    heddle cc -Werror -fopenmp=libgomp -foffload=nvptx-none --offload-arch=gfx90a --cuda-path=/opt/cuda \
        -fopenmp-targets=amdgcn-amd-amdhsa -Xopenmp-target=amdgcn-amd-amdhsa -march=gfx90a \
        -Xarch_device -march=sm_35 main.c square.c -o program
    ./program
}

test_device_flags_reach_the_device() {
    printf '#if defined __NVPTX__ != defined ON_DEVICE\n#error\n#endif\nint x;\n' >sides.c
    heddle cc -Xopenmp-target=amdgcn-amd-amdhsa -DON_DEVICE -c sides.c
}

test_host_flags_stay_on_the_host() {
    heddle cc -Werror -O2 -g -gsplit-dwarf -fcf-protection -march=native -fuse-ld=lld -Wl,--gc-sections \
        main.c square.c -o program
    ./program
}

test_wide_atomics_link() {
    printf '_Atomic _Complex double z;\nint main(void) { z = 2; return z != 2; }\n' >wide.c
    heddle cc -Wno-atomic-alignment wide.c -o program
    ./program
}

# Any optimization would have turned the kernel's stack slots into values.
test_device_code_is_not_optimized() {
    heddle cc -O3 -save-temps main.c square.c -o program
    llvm-dis-22 program*.img -o - | grep ' = alloca '
}

test_impossible_flags_are_refused() {
    expect 1 err 'Remove -static' heddle cc -static main.c square.c
    expect 1 err '-fno-openmp would' heddle cc -fno-openmp main.c square.c
}

test_a_kernel_without_device_code_is_an_error() {
    heddle cc -c main.c square.c
    clang-22 main.o square.o -fopenmp -L"$build/lib/heddle" -Wl,-rpath,"$build/lib/heddle" -lomptarget -o program
    expect 1 err 'square.c:6 has no device code .* Link with heddle cc' ./program
}

test_a_moved_build_works() {
    local moved="$scratch/a b,c"
    mkdir "$moved"
    cp -a "$build/bin" "$build/lib" "$moved"
    ln -s "$moved/bin/heddle" link
    ./link cc main.c square.c -o program
    ldd program | grep -F "$moved/lib/heddle/libomptarget.so"
    ./program
}

set -x
"test_$2"
