#!/bin/bash
# use.sh PREFIX    builds and runs programs with the Heddle that is installed there, in a scratch folder
set -euo pipefail
prefix=$1
top=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PATH=$prefix/bin:$PATH HEDDLE_CACHE_DIR=$scratch/cache CC=clang-22
set -x

heddle cc -O2 "$top/examples/reduce.c" -o reduce
./reduce
heddle check ./reduce
heddle-c++ -I"$top/tests/support" "$top/tests/host/objects.cpp" -o objects
./objects

# With no toolkit on the path. CMake cannot take a compiler's folder that has a blank in its name.
if [[ $prefix != *' '* ]]; then
    env -u CUDA_HOME -u CUDA_PATH PATH="$prefix/bin:/usr/bin:/bin" CUDACXX=heddle-nvcc CXX=clang++-22 \
        cmake -G Ninja -S "$top/tests/install/cuda_client" -B cuda
    cmake --build cuda
    cuda/client
fi
heddle nvcc "$top/examples/squares.cu" -o squares
./squares | grep -x 333338333350000
"$prefix/lib/heddle/hip/bin/hipcc" "$top/examples/count_votes.hip" -o count_votes
./count_votes
"$prefix/lib/heddle/hip/bin/hipconfig" --platform

$CC -I"$top/tests/support" "$top/tests/acceptance/opencl/non_uniform_groups.c" -lOpenCL -o opencl
heddle run ./opencl

# pkg-config escapes the blanks of a path, for a shell to read.
eval "flags=($(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs heddle))"
# shellcheck disable=SC2154
$CC "$top/examples/dispatch.c" "${flags[@]}" -o dispatch
./dispatch
cmake -G Ninja -S "$top/tests/install/client" -B client -DCMAKE_PREFIX_PATH="$prefix"
cmake --build client
client/dispatch

objdump -p "$prefix/lib/libheddle.so" | grep -E 'SONAME +libheddle.so.1$'
diff <(nm -D --defined-only --just-symbols "$prefix/lib/libheddle.so" | sort) \
    <($CC -E -P "$prefix"/include/heddle/*.h -I"$prefix/include" | tr '\n' ' ' |
        grep -oP 'visibility\("default"\)\)\)[^(;]*?\K\w+(?=\()' | sort -u)
