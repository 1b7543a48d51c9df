#!/bin/bash
# The ways in which real projects call heddle hipcc, and warps of 64 in the other commands.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
client=$here/../install/hip_client
rocm=$build/lib/heddle/hip
cp "$client/lanes.hip" "$client/main.cpp" "$here/../../examples/count_votes.hip" .

test_hipcc_with_cmake() {
    HIPCXX=heddle-hip CXX=clang++-22 cmake -G Ninja -S "$client" -B own -DCMAKE_PREFIX_PATH="$rocm" -DCMAKE_HIP_ARCHITECTURES=gfx90a
    cmake --build own
    own/client | grep -x 'gfx90a has 64 lanes'
    CXX=heddle-hipcc cmake -G Ninja -S "$client" -B plain -DCMAKE_PREFIX_PATH="$rocm" -DGPU_TARGETS='gfx1100;gfx942'
    cmake --build plain
    plain/client | grep -x 'gfx1100 has 32 lanes'
}

test_hipcc_options() {
    "$rocm/bin/hipcc" --version | head -n 1 | grep '^Heddle '
    [[ $("$rocm/bin/hipconfig" --rocmpath) == "$rocm" ]]
    expect 2 err "takes one of AMD's GPUs.*not 'sm_80'" heddle hipcc --offload-arch=sm_80 lanes.hip
    expect 2 err "'-o' lacks its value" heddle hipcc lanes.hip -o
    expect 2 err "needs AMD's own compiler" heddle hipcc --genco lanes.hip
    mkdir -p rocm/hip
    echo '#error not ours' | tee rocm/hip/hip_runtime{,_api}.h
    heddle hipcc -c -fgpu-rdc --offload-arch=gfx1100 -mwavefrontsize64 -munsafe-fp-atomics -I rocm -D A=1 -MMD lanes.hip
    grep '^lanes.o: lanes.hip' lanes.d
    heddle hipcc -x c++ -c main.cpp
    heddle hipcc -fgpu-rdc --hip-link main.o lanes.o -lamdhip64 -lrocblas -o program
    ./program | grep -x 'gfx1100 has 64 lanes'
    heddle hipcc -c -fgpu-rdc main.cpp
    expect 1 err 'some are for wavefronts of 32 and some for 64' heddle hipcc main.o lanes.o
    printf '%s\n' '#include <hip/hip_runtime_api.h>' \
        'int main(void) { hipDeviceProp_t p; hipMemcpyKind kind = hipMemcpyDefault; return hipGetDeviceProperties(&p, 0) || !kind; }' >plain.c
    heddle hipcc -std=c99 plain.c
    ./a.out
}

test_code_that_assumes_32_lanes() {
    heddle hipcc count_votes.hip -o narrow
    expect 0 out '^128 of 256' ./narrow
    heddle hipcc --offload-arch=gfx90a count_votes.hip -o wide
    expect 1 out '^64 of 256' ./wide
    heddle check ./wide >report 2>&1 || [[ $? == 66 ]]
    grep 'warp-mask: count_votes.hip:6: a mask of 64 lanes is cut to 32 bits' report
    cat >masks.hip <<'END'
#include <hip/hip_runtime.h>
__device__ unsigned long long cells[64];
__global__ void kernel() {
    const unsigned long long votes = __ballot(1);
    cells[threadIdx.x] = votes & (1 << threadIdx.x);
    cells[threadIdx.x] += __shfl_down_sync(0xffffffff, 1, 1);
    cells[threadIdx.x] += __popcll(votes & __lanemask_lt()) + (int)(votes & 1);
}
int main() { kernel<<<1, 64>>>(); return hipDeviceSynchronize(); }
END
    heddle hipcc --offload-arch=gfx942 masks.hip
    heddle check ./a.out >report 2>&1 || [[ $? == 66 ]]
    grep "masks.hip:5: a mask of 32 bits is shifted by the lane's number" report
    grep 'masks.hip:6: lane 32 is not in its own mask' report
    grep 'found 2 bugs' report
}

test_bundles_know_the_size_of_warps() {
    heddle cc -O2 main.c square.c -o program
    heddle precompile program
    HEDDLE_WARP_SIZE=64 ./program 2>&1 | grep 'has no image of'
    heddle precompile --for 'device={isa(sse4.2)}' --for 'device={isa(sse4.2,warp64)}' program
    HEDDLE_LOG=1 HEDDLE_WARP_SIZE=64 ./program 2>&1 | grep 'is the one for.*warp64'
    HEDDLE_LOG=1 ./program 2>&1 | grep 'is the one for' | grep -v warp64
    HEDDLE_WARP_SIZE=64 heddle info | grep -E 'warp size +64'
    expect 1 err 'HEDDLE_WARP_SIZE' env HEDDLE_WARP_SIZE=48 ./program
}

"test_$2"
