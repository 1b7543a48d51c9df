#!/bin/bash
# heddle precompile, and programs that have a bundle.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Runs a command on a copy of Heddle that has no compiler, and with an empty cache that has to stay empty.
without_compiler() {
    if [[ ! -d bare ]]; then
        mkdir bare
        cp -a "$build/bin" "$build/lib" bare
        rm bare/lib/heddle/heddle-compile
    fi
    LD_LIBRARY_PATH=$scratch/bare/lib/heddle:$scratch/bare/lib HEDDLE_CACHE_DIR=$scratch/bare/cache bare/bin/heddle run "$@" || return
    [[ -z $(ls -A bare/cache) ]]
}

test_precompiled_programs_need_no_compiler() {
    for case in openmp/reductions_mixed openmp/generic_swap_until_settled ompx/ids_3d ompx/dynamic_shared_scan; do
        heddle cc -O2 -I"$here/../support" "$here/../acceptance/$case.c" -o 'my program'
        strip 'my program'
        expect 0 out '/my program.heddle: [0-9]+ kernels? in' heddle precompile --for 'device={arch(x86_64)}' 'my program'
        without_compiler './my program'
    done
}

test_precompiled_opencl_programs_need_no_compiler() {
    for case in non_uniform_groups vector_and_struct_arguments; do
        cp "$build/tests/programs/acceptance_$case" program
        heddle precompile ./program
        without_compiler ./program
    done
}

test_a_bundle_compares_the_files_that_a_source_includes() {
    clang-22 "$here/including.c" -lOpenCL -o program
    mkdir 'my #1 headers' broken
    echo '#include "inner.h"' >outer.h
    echo '#define VALUE 1' >'my #1 headers/inner.h'
    local command=(./program '-I . -I "my #1 headers"')
    heddle precompile "${command[@]}"
    # With this library in its way, clang does not start.
    touch "broken/$(ldd "$(command -v clang-22)" | awk '/libclang-cpp/ { print $1 }')"
    expect 0 out '^1$' env LD_LIBRARY_PATH=broken heddle run "${command[@]}"
    echo '#define VALUE 2' >'my #1 headers/inner.h'
    expect 1 err 'is stale: .*headers/inner.h has changed' env LD_LIBRARY_PATH=broken heddle run "${command[@]}"
    [[ $(heddle run "${command[@]}") == 2 ]]
    rm outer.h
    expect 1 err 'is stale: .*headers/inner.h has changed' env LD_LIBRARY_PATH=broken heddle run "${command[@]}"
    rm -r 'my #1 headers'
    expect 0 out '^1$' heddle run "${command[@]}"
}

test_a_bundle_covers_libraries() {
    heddle cc -shared -fPIC square.c -o libsquare.so
    clang-22 main.c ./libsquare.so -o program
    heddle precompile program
    without_compiler ./program
    rm program.heddle
    heddle precompile libsquare.so
    without_compiler ./program
    mv libsquare.so.heddle elsewhere
    HEDDLE_BUNDLE=elsewhere without_compiler ./program
}

test_the_best_image_of_a_bundle_is_loaded() {
    heddle cc main.c square.c -o program
    heddle precompile --for 'device={isa(sse2)}' --for 'device={isa(avx512f)}' --for='device={arch(x86_64), isa(avx2)}' --run ./program
    local -A levels=([sse4.2]=v2 [avx2]=v3 [avx512]=v4)
    for cap in "${!levels[@]}"; do
        isa=$(HEDDLE_ISA=$cap heddle info | sed -n 's/ *instruction set *//p')
        HEDDLE_ISA=$cap HEDDLE_LOG=1 without_compiler ./program 2>log
        grep -F "x86-64-${levels[$isa]})} in $scratch/program.heddle" log
    done
}

test_a_useless_bundle_is_named() {
    heddle cc main.c square.c -o program
    heddle precompile --for 'device={isa(avx2)}' program
    cp program.heddle good
    expect 0 err 'program.heddle has no image of .* for this device \(sse4.2\)' env HEDDLE_ISA=sse4.2 ./program
    chmod o+w program.heddle
    expect 0 err 'could be changed by another user' ./program
    chmod o-w program.heddle
    for length in 0 20 1000; do
        head -c $length good >program.heddle
        expect 0 err 'program.heddle is damaged' ./program
    done
    expect 0 err 'missing cannot be read' env HEDDLE_BUNDLE=missing ./program
    cp good program.heddle
    sed -i 's/x \* x/x * 7/' square.c
    heddle cc main.c square.c -o program
    expect 0 err 'program.heddle is stale' ./program
    if without_compiler ./program 2>log; then false; fi
    grep 'is stale' log
    grep 'compiler .* is missing' log
}

test_precompile_refuses_bad_input() {
    heddle cc main.c square.c -o program
    heddle precompile program
    cp program.heddle before
    expect 2 err "column 9: .*Did you mean 'isa'" heddle precompile --for 'device={ias(avx2)}' program
    expect 2 err 'no target fits.* avx512, neon, sm_80' heddle precompile --for 'device={arch(riscv64)}' program
    expect 2 err "'--for' follows the program" heddle precompile program --for 'device={kind(cpu)}'
    expect 2 err 'precompile takes' heddle precompile
    expect 1 err 'cannot read missing' heddle precompile missing
    expect 1 err 'cannot write no/place' heddle precompile --output no/place program
    expect 1 err 'has no kernels' heddle precompile -o program.heddle true
    expect 1 err 'ended with status 1' heddle precompile -o program.heddle false
    cmp before program.heddle
    mkfifo pipe
    expect 1 err 'pipe is not a plain file' heddle precompile -o pipe program
    [[ -p pipe ]]
    expect 1 err 'cannot write to standard output' sh -c 'heddle precompile program >/dev/full'
}

test_precompile_outlasts_a_hangup_under_nohup() {
    heddle cc main.c square.c -o program
    cp -a "$build/bin" "$build/lib" .
    mv lib/heddle/heddle-compile real
    # shellcheck disable=SC2016 # for the stand-ins to expand
    {
        printf '#!/bin/sh\nkill -HUP "$(cat precompiling)"\nexec ./real "$@"\n' >lib/heddle/heddle-compile
        printf '#!/bin/sh\n./program && echo $PPID >precompiling\n' >wrapper
    }
    chmod +x lib/heddle/heddle-compile wrapper
    HEDDLE_CACHE_DIR=$scratch/cache nohup bin/heddle precompile ./wrapper
    [[ -s wrapper.heddle ]]
}

# The first release made this file of that program. Never make it again, and keep the program's kernel as it is.
test_a_bundle_of_format_1_runs() {
    HEDDLE_BUNDLE=$here/format_1.heddle without_compiler "$build/tests/programs/acceptance_non_uniform_groups"
}

# The same goes for this one. Its kernel is for the reference engine, and has masks of 32 bits. That release lets
# a sub-group part if a wait is long, so no block waits here.
test_warp_operations_of_format_1_run() {
    HEDDLE_THREADS=1 HEDDLE_BUNDLE=$here/reference_format_1.heddle \
        without_compiler "$build/tests/programs/acceptance_sub_groups_after_a_wait"
}

test_an_openmp_bundle_of_format_1_runs() {
    local stored=$here/openmp_format_1
    clang-22 -std=gnu23 -I"$here/../support" -I"$here/../../src" "$stored/host.c" -fopenmp -L"$build/lib/heddle" \
        -Wl,-rpath,"$build/lib/heddle" -lomptarget -o program
    HEDDLE_BUNDLE=$stored/regions.heddle without_compiler ./program
    # Without its bundle, the old bitcode has to compile.
    ./program
}

set -x
"test_$2"
