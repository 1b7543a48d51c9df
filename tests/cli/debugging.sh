#!/bin/bash
# Variables, steps and threads in gdb, in each language.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# debug PROGRAM COMMAND...: leaves what gdb printed in the file `session`.
debug() {
    local program=$1 command options=()
    shift
    for command; do options+=(-ex "$command"); done
    ${launcher-} heddle gdb -batch -nx "${options[@]}" "$program" >session 2>&1 || true
    cat session
    if grep -q 'Operation not permitted' session; then skip 'gdb may not trace here'; fi
}

printed() {
    diff <(sed -n 's/^\$[0-9]* = //p' session) <(printf '%s\n' "$@")
}

test_gdb_in_cuda() {
    cat >mirror.cu <<'END'
__device__ int offset = 100;
__device__ int twice(int value) {
    return 2 * value;
}
__global__ void mirror(int *out, int count) {
    __shared__ int cells[64];
    const int own = twice(threadIdx.x);
    cells[threadIdx.x] = own;
    __syncthreads();
    const int other = cells[count - 1 - threadIdx.x];
    out[threadIdx.x] = other + offset;
}
int main() { int *out; cudaMalloc(&out, 256); mirror<<<2, 64>>>(out, 64); return cudaDeviceSynchronize(); }
END
    heddle nvcc -G mirror.cu -o program
    debug ./program 'break mirror.cu:8 if threadIdx.x == 40 && blockIdx.x == 1' run 'print own' 'print count' 'print offset' \
        'print cells[39]' 'gpu threads' 'gpu thread 7' 'print own' 'gpu thread 50' 'gpu thread 1,x' 'break mirror.cu:9' next next next \
        'print threadIdx.x' 'print other' 'delete' 'break twice' continue
    printed 80 64 100 78 14 40 46
    grep -F 'Block (1,0,0):' session
    grep -E '\(0,0,0\) to \(39,0,0\) +waiting at a barrier, in mirror at .*mirror.cu:9$' session
    grep -E '\(40,0,0\) +running, in mirror at .*mirror.cu:8$' session
    grep -E '\(41,0,0\) to \(63,0,0\) +not started$' session
    grep -F 'Thread (50,0,0) has not started.' session
    grep -F 'Give the thread as X[,Y[,Z]], in a block of 64 x 1 x 1.' session
    grep 'exited normally' session
    HEDDLE_LOG=1 ./program 2>&1 | grep 'runs on the SIMD engine'
}

test_gdb_in_openmp_and_at_a_report() {
    cat >scale.c <<'END'
double bias = 0.5;
#pragma omp declare target to(bias)
int main(void) {
    double x[100], factor = 3;
#pragma omp target teams distribute parallel for map(from : x)
    for (int i = 0; i < 100; i++) {
        double scaled = factor * i;
        x[i + (i == 99 ? STRAY : 0)] = scaled + bias;
    }
    return x[7] != 21.5;
}
END
    heddle cc -g -O0 -DSTRAY=0 scale.c -o program
    debug ./program 'break scale.c:8 if i == 7' run 'print scaled' 'print factor' 'print bias' 'print threadIdx.x' next 'print x[7]' continue
    printed 21 3 0.5 7 21.5
    grep 'exited normally' session
    heddle cc -g -O0 -DSTRAY=1 scale.c -o program
    launcher='heddle check' debug ./program run 'print i' 'print scaled' continue continue
    printed 99 297
    grep 'heddle: out-of-bounds: scale.c:8: a write' session
}

test_gdb_in_fortran() {
    cat >scale.f90 <<'END'
module parts
  real(8) :: bias = 0.5
  !$omp declare target(bias)
contains
  real(8) function shifted(given)
    !$omp declare target
    real(8) :: given
    shifted = given + bias
  end function
end module
program scale
  use parts
  real(8) :: x(100), factor, scaled
  real(8), allocatable :: y(:, :)
  integer :: i
  factor = 3
  y = reshape([(i, i = 1, 200)], [2, 100])
  !$omp target teams distribute parallel do private(scaled) map(from: x) map(to: y)
  do i = 1, 100
    scaled = factor*i
    x(i) = shifted(scaled) + y(2, i)
  end do
  if (x(7) /= 35.5) error stop
end program
END
    heddle fortran -g scale.f90 -o program
    debug ./program 'break scale.f90:21 if i == 7' run 'print scaled' 'print factor' 'print y(2, 7)' 'print x(6)' 'print threadIdx%x' \
        'tbreak scale.f90:8' continue 'print given' 'print bias' continue
    printed 21 3 14 30.5 6 21 0.5
    grep 'exited normally' session
}

test_gdb_in_opencl() {
    cat >program.cl <<'END'
kernel void run(global int *out, int last) {
    local int cells[32];
    int own = get_global_id(0) * 3;
    cells[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = cells[last - get_local_id(0)];
}
END
    clang-22 "$here/opencl_host.c" -lOpenCL -o program
    debug ./program 'set args 31 "-g -cl-opt-disable"' 'break program.cl:6 if globalIdx.x == 35' run 'print own' 'print last' 'print cells[31]' 'print blockIdx.x' \
        'print threadIdx.x' continue
    printed 105 31 189 1 3
    grep 'exited normally' session
}

"test_$2"
