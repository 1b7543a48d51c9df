#!/bin/bash
# Runs a CUDA, an OpenMP and an OpenCL program with the heddle and the clang that the PATH has.
set -euxo pipefail
top=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export HEDDLE_CACHE_DIR=$scratch/cache HEDDLE_ENGINE=simd

heddle nvcc "$top/examples/squares.cu" -o squares
./squares | grep -x 333338333350000
heddle cc -O2 "$top/examples/nbody.c" -lm -o nbody
./nbody 1000
heddle check ./nbody 100
heddle c++ -O2 -I"$top/tests/support" "$top/tests/device/classes.cpp" -o classes
./classes
clang -I"$top/tests/support" "$top/tests/acceptance/opencl/non_uniform_groups.c" -lOpenCL -o opencl
heddle run ./opencl
