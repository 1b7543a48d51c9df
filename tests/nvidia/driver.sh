#!/bin/bash
# driver.sh GROUP KERNELS UNIFIED HEDDLE: what Heddle asks of the stand-in driver, and what it makes of each failure.
# KERNELS is built from kernels.c, and UNIFIED requires unified shared memory.
# shellcheck source=tests/nvidia/toolkit.sh
source "$(dirname "$0")/toolkit.sh"
kernels=$2 unified=$3 heddle=$4
export STAND_IN_TRACE=$scratch/trace STAND_IN_PTX=$scratch

# passes [VARIABLE=VALUE]... COMMAND...
passes() {
    rm -f "$STAND_IN_TRACE" "$scratch"/*.ptx
    env "$@" >"$scratch/output" 2>"$scratch/errors" || fail "$* ends with $?: $(cat "$scratch"/{output,errors})"
}

# says REGEX [VARIABLE=VALUE]... COMMAND...: it ends with status 1 and that one line.
says() {
    local status=0
    env "${@:2}" >"$scratch/output" 2>"$scratch/errors" || status=$?
    if ((status != 1 || $(wc -l <"$scratch/errors") != 1)) || ! grep -qE "^heddle: .*$1.*\.$" "$scratch/errors"; then
        fail "${*:2} ends with $status, and does not say '$1': $(cat "$scratch/errors")"
    fi
}

# calls COUNT REGEX
calls() {
    local count
    count=$(grep -cE "^$2" "$STAND_IN_TRACE" || true)
    ((count == $1)) || fail "there are $count calls of '$2', not $1"
}

# ptx_has REGEX, with all of the PTX as one line.
ptx_has() {
    cat "$scratch"/*.ptx | tr -s ' \t\n' ' ' | grep -E "$1" >/dev/null || fail "the PTX lacks '$1'"
}

order() {
    passes "$kernels" one_cell
    local got
    got=$(grep -oE '^cu(Init|DevicePrimary|CtxSetLimit|Module|Memcpy|Launch|FuncSet)[A-Za-z]*' "$STAND_IN_TRACE" |
        uniq | tr '\n' ' ')
    [[ $got == 'cuInit cuDevicePrimaryCtxRetain cuCtxSetLimit cuMemcpyAsync cuModuleLoadDataEx cuModuleGetFunction'\
' cuFuncSetAttribute cuLaunchKernel cuMemcpyAsync ' ]] || fail "the calls are $got"
    calls 1 'cuLaunchKernel 1,1,1 of 1,1,1 with 0$'
    calls 0 'cuCtxSetLimit 0'
    local allocations waits
    waits=$(grep -c '^cuStreamSynchronize' "$STAND_IN_TRACE")
    allocations=$(grep -c '^cuMemAlloc ' "$STAND_IN_TRACE")

    passes "$kernels" ten_cells
    calls "$allocations" 'cuMemAlloc '
    calls 1 cuModuleLoadDataEx
    calls 10 cuLaunchKernel
    calls $((waits + 9)) cuStreamSynchronize

    passes STAND_IN_MEET=2 "$kernels" two_at_once
    passes STAND_IN_GPUS=3 OMP_DEFAULT_DEVICE=2 "$kernels" one_cell
    calls 1 'cuDevicePrimaryCtxRetain 2'

    passes STAND_IN_THREADS=512 "$kernels" a_generic_team_stops_at_992
    calls 1 'cuModuleLoadDataEx 64'
    calls 1 'cuLaunchKernel 1,1,1 of 1024,1,1'
    passes "$kernels" workers_see_every_variable_of_the_main_thread
    calls 1 'cuCtxSetLimit 0 16384'
    passes STAND_IN_PAGEABLE=1 "$unified"
}

failures() {
    local function
    for function in cuInit cuDriverGetVersion cuDeviceGetCount cuDeviceGet cuDeviceGetName cuDeviceTotalMem \
        cuDeviceGetAttribute cuDevicePrimaryCtxRetain cuCtxPushCurrent cuStreamCreate cuMemAlloc cuMemHostAlloc \
        cuMemcpyAsync cuMemsetD8Async cuStreamSynchronize cuModuleLoadDataEx cuModuleGetFunction cuFuncGetAttribute \
        cuFuncSetAttribute cuLaunchKernel; do
        says 'the NVIDIA driver gives error 999\. Check the GPU' "STAND_IN_FAIL=$function:1:999" "$kernels" one_cell
    done
    passes STAND_IN_FAIL=cuCtxSetLimit:1:1 "$kernels" one_cell
    says 'CUDA_ERROR_NO_DEVICE.*CUDA_VISIBLE_DEVICES' STAND_IN_FAIL=cuInit:1:100 "$kernels" one_cell
    says 'has no GPU' STAND_IN_GPUS=0 "$kernels" one_cell
    says 'is for CUDA 11\.8, and Heddle needs 12\.0' STAND_IN_VERSION=11080 "$kernels" one_cell
    says 'is sm_75, and Heddle needs sm_80' STAND_IN_ARCH=75 "$kernels" one_cell
    says "cannot map 'cell'|cannot allocate 256 bytes: out of memory" STAND_IN_FAIL=cuMemAlloc:2:2 "$kernels" one_cell
    says 'kernels\.c:[0-9]+ .*its PTX \(line 7: a complaint\)' STAND_IN_FAIL=cuModuleLoadDataEx:1:218 "$kernels" one_cell
    says 'kernels\.c:[0-9]+ failed on device 0: .*ILLEGAL_ADDRESS.*heddle check' "$kernels" host_pointer
    says 'requires unified_shared_memory, but the Stand-in GPU cannot reach' "$unified"
    says 'calls cbrtf, .*/nowhere/nvvm/libdevice.*set CUDA_HOME' CUDA_HOME=/nowhere HEDDLE_CACHE_DIR="$scratch/cache" \
        "$kernels" cube_root
    # What was compiled with one toolkit does not serve another.
    passes "$kernels" one_cell
    mkdir -p "$scratch/toolkit/nvvm/libdevice"
    touch "$scratch/toolkit/nvvm/libdevice/libdevice.10.bc"
    HEDDLE_LOG=1 CUDA_HOME=$scratch/toolkit "$kernels" one_cell 2>"$scratch/log"
    grep -q 'heddle-compile ptx' "$scratch/log" || fail "another libdevice gets the old one's PTX"

    says 'failed at .*kernels\.c:[0-9]+ in block \(1, 0, 0\): assertion .ompx_block_id_x' "$kernels" last_words
    [[ $(<"$scratch/output") == $'block 0 speaks\nblock 1 speaks' ]] || fail "the output before a failure is lost"
}

# No target is named after this GPU.
bundles() {
    export STAND_IN_ARCH=103 HEDDLE_LOG=1
    "$heddle" cc "$(dirname "$0")"/../cli/{main,square}.c -o "$scratch/program"
    passes "$heddle" precompile "$scratch/program"
    passes "$scratch/program"
    grep -F "sm_100)} in $scratch/program.heddle" "$scratch/errors" || fail "the bundle's image is not used"
}

# What the stand-in cannot tell by running it.
code() {
    passes "$kernels" an_atomic_may_be_on_the_stack
    ptx_has 'fence\.acq_rel\.sys; atom\.add\.u32 [^;]*; fence\.(acquire|acq_rel)\.sys;'
    needs bin/ptxas
    passes "$kernels" square_root
    ptx_has 'sqrt\.rn\.f32'
    local pair
    for pair in 80:80 87:86 90:90 103:100 121:120; do
        passes "STAND_IN_ARCH=${pair%:*}" "$kernels" one_cell
        ptx_has "\.target sm_${pair#*:} \.address_size"
    done
}

"$1"
