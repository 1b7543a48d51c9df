#!/bin/bash
# make-gpu-kit.sh BUILD FOLDER
# Makes FOLDER, with tests, benchmarks, their bundles and libraries, to be copied to a machine with an NVIDIA GPU.
# FOLDER/run needs neither LLVM nor the CUDA toolkit there. This script needs both.
set -euo pipefail
LIMIT_MEGABYTES=50

refuse() {
    echo "$0: $*" >&2
    exit 2
}

(($# == 2)) || refuse "it takes BUILD FOLDER, as in 'build gpu-kit'."
build=$(realpath "$1") kit=$(realpath -m "$2")
heddle=$build/bin/heddle
nvcc=${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc
[[ -x $heddle ]] || refuse "$heddle is missing. Run make first."
[[ -x $nvcc ]] || refuse "$nvcc is missing. Install the CUDA toolkit, or set CUDA_HOME to its folder."
[[ ! -e $kit ]] || refuse "$kit exists. Remove it, or name another folder."
mkdir -p "$kit"/{bench,lib/heddle,tests/{openmp,ompx,opencl,device}}
cd "$(dirname "$(realpath "$0")")/.."
unset HEDDLE_DEVICE

# PTX for sm_80 runs on every later GPU too.
bundle() {
    "$heddle" precompile --for 'device={arch(nvptx64),isa(sm_80)}' --for 'device={arch(x86_64),isa(avx2)}' "$1" |
        tail -1
}

# Of the device tests, those about teams, warps and waiting, which is where hardware can differ.
for source in tests/acceptance/{openmp,ompx,opencl}/*.c tests/device/{allocators,block_algorithms,calls,gpu_intrinsics,loops,queries}.c \
    tests/device/{reductions,regions,synchronization,tasks,waiting,work_items}.c; do
    # The first has no kernel, and the others need what only the CPU device has.
    [[ $source != */opencl/@(context_property_value|image_planes|shared_virtual_memory).c ]] || continue
    program=$kit/tests/$(basename "$(dirname "$source")")/$(basename "$source" .c)
    if [[ $source == */opencl/* ]]; then
        cc -O2 -s "$source" -lOpenCL -lm -o "$program"
    else
        "$heddle" cc -O2 -s -Itests/support "$source" -lm -o "$program"
    fi
    bundle "$program"
done
"$heddle" cc -O2 -s bench/gpu/with_heddle.c -o "$kit/bench/with_heddle"
bundle "$kit/bench/with_heddle"
"$nvcc" -O3 -gencode 'arch=compute_80,code=[sm_80,compute_80]' -gencode arch=compute_90,code=sm_90 \
    bench/gpu/with_nvcc.cu -o "$kit/bench/with_nvcc"

cp "$build/lib/libheddle.so.1" "$kit/lib"
cp "$build"/lib/heddle/{libomptarget.so.1,libheddle-runtime.so.1,libheddle-opencl.so} "$kit/lib/heddle"
strip "$kit/lib/libheddle.so.1" "$kit"/lib/heddle/*
# The C library has to be the other machine's own, as its driver is linked with that. CPU kernels load SLEEF.
{
    find "$kit" -type f -executable -exec ldd {} +
    PATH=$PATH:/sbin ldconfig -p
} | awk '$1 ~ /^lib(omp|atomic|xxhash|OpenCL|sleef)\.so\.[0-9]+$/ && !seen[$1]++ {
        for (i = 2; i < NF; i++) if ($i == "=>") print $1, $(i + 1) }' |
    while read -r name path; do
        cp "$path" "$kit/lib/$name"
    done
cp scripts/run-gpu-kit.sh "$kit/run"

megabytes=$(du -s --block-size=1MB "$kit" | cut -f1)
((megabytes < LIMIT_MEGABYTES)) || refuse "$kit has $megabytes MB; the limit is $LIMIT_MEGABYTES."
echo "$kit has $megabytes MB. Copy it to the GPU's machine, and start its 'run'."
