#!/bin/bash
# The ways in which real projects call heddle nvcc, and the other commands on its programs.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
client=$here/../install/cuda_client
cp "$client"/*.cu "$client/main.cpp" "$here/../../examples/squares.cu" .

test_nvcc_links_device_code() {
    heddle nvcc -dc -Xcompiler=-fPIC,-Wall -gencode arch=compute_60,code=sm_60 scale.cu launch.cu
    heddle nvcc -c main.cpp
    heddle nvcc -lib scale.o -o libscale.a
    heddle-nvcc -lscale -L. main.o launch.o -o whole
    ./whole
    heddle nvcc -dlink launch.o libscale.a -o device.o
    heddle nvcc -shared device.o launch.o scale.o -o libfill.so
    clang++-22 main.o ./libfill.so -L"$build/lib/heddle/cuda/lib64" -lcudart -o parts
    ./parts
    heddle precompile whole | grep '1 kernel in'
    HEDDLE_CACHE_DIR=$PWD/unused ./whole
    [[ -z $(find unused -name '*.so' 2>/dev/null) ]]
    expect 1 err 'it calls scale\(int\) at .*launch.cu:6, which the device lacks.*-rdc=true' heddle nvcc -c launch.cu
    expect 1 err 'the linked objects cannot be built: it calls scale' heddle nvcc main.o launch.o
}

test_nvcc_with_cmake() {
    CUDACXX=heddle-nvcc CXX=clang++-22 cmake -G Ninja -S "$client" -B made
    cmake --build made
    env -i HEDDLE_CACHE_DIR="$HEDDLE_CACHE_DIR" made/client
    readelf -d made/client | grep -c 'NEEDED.*cuda' | grep -x 1
}

test_nvcc_with_meson() {
    export CUDA_PATH=$build/lib/heddle/cuda CUDA_HOME=$build/lib/heddle/cuda
    PATH=$CUDA_PATH/bin:$PATH
    CXX=clang++-22 meson setup made "$client"
    ninja -C made
    made/client
}

test_nvcc_options() {
    heddle nvcc --version | head -n 1 | grep '^Heddle '
    heddle nvcc .c -Xcompiler --version | grep clang
    expect 2 err "has no option '--no-such'" heddle nvcc --no-such squares.cu
    expect 2 err "has no option '-fPIC'.*-Xcompiler" heddle nvcc -fPIC squares.cu
    expect 2 err "'-o' lacks its value" heddle nvcc squares.cu -o
    expect 2 err 'squares.cu is an input' heddle nvcc squares.cu -o ./squares.cu
    expect 2 err 'for a GPU alone' heddle nvcc -ptx squares.cu
    mkdir -p 'my headers' toolkit
    echo '#error not ours' | tee toolkit/{cuda_runtime_api,driver_types,cuda_fp16}.h >toolkit/libcublas.so
    touch 'my headers/device_only.h'
    printf '%s\n' '#include <cuda_fp16.h>' '#ifdef __CUDA_ARCH__' '#include "device_only.h"' '#endif' \
        'static_assert(A + B == 3 && sizeof TEXT == 4);' 'int main() {}' >source.txt
    printf '%s\r\n' '-I "my headers" --std c++17' '-DA=1,B=2' >flags
    heddle nvcc -x cu source.txt --options-file flags '-DTEXT="a,b"' -Itoolkit -Ltoolkit -lcublas -lcuda -MMD -MF rules \
        -arch=sm_90a --use_fast_math -G -lineinfo -m64 -Xptxas -v -Xcompiler '-Werror -fopenmp' -o program
    ./program
    grep -F 'my\ headers/device_only.h' rules
    heddle nvcc -MM -MT target squares.cu | grep '^target: squares.cu'
}

test_nvcc_host_calls() {
    cat >host.cu <<'END'
int on_host(int x) { return x; }
__host__ __device__ int either(int x) { return x > 1 ? on_host(x) : x; }
__global__ void kernel(int x) { either(x); }
int main(int count, char **) { kernel<<<1, 1>>>(count); return cudaDeviceSynchronize() == cudaErrorLaunchFailure; }
END
    expect 0 err '^host.cu:2: warning: a kernel that gets here fails, as on_host\(int\) is a host function' heddle nvcc host.cu
    ./a.out
    expect 1 err 'failed at host.cu:2 .*it has called on_host\(int\)' ./a.out far
}

test_commands_on_cuda() {
    heddle nvcc squares.cu -o squares
    expect 1 err "NVIDIA's nvcc is the tool" env HEDDLE_DEVICE=gpu ./squares
    heddle profile ./squares 2>&1 | grep -E 'SIMD +squares.cu:5 \(add_squares\)'
    heddle explain ./squares | grep -E 'squares.cu:8 +atomic: uniform'
    sed 's/atomicAdd(&sum, i \* i)/sum += i/' squares.cu >race.cu
    heddle nvcc -g race.cu -o race
    heddle check ./race >report 2>&1 || [[ $? == 66 ]]
    grep -E 'fix: Update it with an atomic function' report
}

test_cuda_pointers_go_to_mpi() {
    cat >ranks.cu <<'END'
#include <mpi.h>
__global__ void set(int *cell, int value) { *cell = value; }
int main() {
    int rank, *cells, sum = 0;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cudaMalloc(&cells, 2 * sizeof *cells);
    set<<<1, 1>>>(cells, rank + 10);
    cudaDeviceSynchronize();
    MPI_Allreduce(cells, cells + 1, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    cudaMemcpy(&sum, cells + 1, sizeof sum, cudaMemcpyDeviceToHost);
    MPI_Finalize();
    return sum != 21;
}
END
    read -ra flags < <(pkg-config --cflags --libs ompi-c)
    heddle nvcc -DOMPI_SKIP_MPICXX ranks.cu "${flags[@]}" -o ranks
    mpirun --allow-run-as-root --oversubscribe -n 2 --mca btl 'self,vader' --mca oob_tcp_if_include lo ./ranks
}

"test_$2"
