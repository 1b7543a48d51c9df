#!/bin/bash
# The commands other than cc and c++.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_help_and_version() {
    for command in 'cc' 'c\+\+' 'run' 'check' 'precompile' 'explain' 'profile' 'cache' 'variant' 'info'; do
        expect 0 out "^  $command " heddle --help
    done
    expect 0 out '^  --shuffle SEED' heddle check --help
    expect 0 out '^  --block X,Y,Z' heddle explain --help
    expect 0 out '^  --host, --nohost' heddle variant --help
    expect 0 out '^heddle info: show' heddle info -h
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
        grep -A1 '(walk)' explained | grep 'vector width 8'
        grep -A1 '(sparse)' explained | grep 'vector width 1, since'
        grep 'would be scattered at my shapes.cl:[0-9]*$' explained
    done
}

test_explain_finds_neighbours_inside_an_index() {
    cat >items.cl <<'END'
kernel void items(global int *out, global const int *in) {
    local int tile[2048];
    uint t = get_local_id(0), first = t / 32 * 480, own = t % 32 * 15;
    tile[t] = in[t];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = tile[first + own] * tile[(first | 1) + own] * tile[(first | 2) + own] * tile[(first | 3) + own];
}
END
    HEDDLE_LANES=16 heddle explain items.cl --block 128,1,1 | grep 'items.cl:6 *shared load: gather of whole records'
}

test_explain_gives_a_kernel_with_wide_vectors_one_lane() {
    cat >wide.cl <<'END'
kernel void wide(global float16 *x, global const float16 *y) { x[get_global_id(0)] += y[get_global_id(0)]; }
kernel void power(global float *x) { x[get_global_id(0)] = pow(x[get_global_id(0)], 1.5f); }
END
    HEDDLE_ISA=avx2 heddle explain wide.cl | tee explained
    grep -A1 '(wide)' explained | grep 'vector width 1, since'
    grep 'wide.cl:2 *call: vectorized, except for extreme arguments' explained
}

test_explain_tells_of_interleaved_vectors() {
    cat >chain.cl <<'END'
kernel void chain(global float *x, int turns) {
    float y = x[get_global_id(0)];
    for (int i = 0; i < turns; i++)
        y = mad(y, y, 0.5f);
    x[get_global_id(0)] = y;
}
END
    HEDDLE_ISA=avx2 expect 0 out '4 vectors run at once' heddle explain chain.cl
}

test_a_long_running_kernel_gets_the_width_that_is_measured_best() {
    export HEDDLE_CACHE_DIR=$PWD/cache
    heddle cc -O2 "$here/tuned.c" -o tuned
    HEDDLE_LOG=1 ./tuned 'cache/*.lanes' 2>log
    grep 'of its time with a width of' log | grep -o 'tuned.c:[0-9]*' | sort -u | diff - <(echo tuned.c:35)
    expect 0 out 'tuned.c:35.*at the width that ran fastest' heddle explain ./tuned
    HEDDLE_LANES=estimated expect 0 out 'tuned.c:35.*SIMD engine, [a-z0-9.]*$' heddle explain ./tuned
}

test_explain_tells_of_waits_and_of_the_reference_engine() {
    cat >waits.cl <<'END'
kernel void wait(volatile global int *flag) {
    while (!*flag);
}
int meet(int n) { barrier(CLK_LOCAL_MEM_FENCE); return n ? meet(n - 1) ^ meet(n / 2) : 1; }
kernel void deep(global int *out, int n) { *out = meet(n); }
END
    heddle explain waits.cl | tee explained
    grep 'waits.cl:2 *loop: may wait' explained
    grep '(deep).*reference engine, because it has a barrier under recursion' explained
}

test_explain_passes_build_options_on_whole() {
    echo 'kernel void run(global int *out) { *out = VALUE; }' >value.cl
    expect 0 out '^kernel at value.cl:1' heddle explain value.cl -D $'VALUE=sizeof\t"it\'s \\\\"'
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

# scores CONTEXT WANTED SELECTOR...: WANTED has each selector's score, or - if it does not apply, and the one selected.
scores() {
    [[ $(heddle variant --context "$1" "${@:3}" | sed -nE 's/^   applies, score ([0-9]+):.*/\1/p; s/^   does not apply.*/-/p
        s/^selected: (.*)/> \1/p' | xargs) == "$2" ]]
}

test_variant_scores_selectors() {
    scores 'construct={parallel},device={kind(cpu)}' '2 3 > 2' 'construct={parallel}' 'device={kind(cpu)}'
    scores 'construct={parallel,for,parallel}' '5 3 > 1' 'construct={parallel}' 'construct={for}'
    scores 'construct={parallel,for}' '- 2 > 2' 'construct={for,parallel}' 'construct={parallel}'
    scores 'device={kind(nohost,gpu),arch(nvptx64)}' '2 3 > 2' 'device={kind(nohost,gpu)}' 'device={arch(nvptx64)}'
    scores 'device={kind(cpu),isa(avx2,avx512f)}' '0 5 > 2' 'device={isa(avx2)}' 'device={isa(avx2,avx512f)}'
    scores '' '- > none' 'device={kind(cpu)}'
    expect 0 out 'does not apply: device=\{isa\(neon\)\} is not active' heddle variant 'device={isa(sse2,neon)}'
    expect 0 out 'score 7: 2 for arch \+ 4 for isa \+ 1$' heddle variant 'device={arch(x86_64),isa(sse2)}'
    expect 0 out '^selected: 2$' heddle variant 'device={kind(host)}' 'device={kind(nohost,gpu)}' --target nvptx64-nvidia-cuda
    expect 0 out '^selected: 1$' heddle variant --target=x86_64-linux-gnu --nohost 'device={kind(nohost,cpu)}'
    expect 0 out '^selected: 2$' env HEDDLE_ISA=sse4.2 heddle variant 'target_device={isa(avx)}' 'target_device={isa(sse2)}'
}

test_variant_refuses_bad_input() {
    expect 2 err "selector 2, column 9: .*Did you mean 'arch'" heddle variant 'device={kind(cpu)}' 'device={arhc(x)}'
    expect 2 err '--context, column 1:' heddle variant --context what 'device={kind(cpu)}'
    expect 2 err "Did you mean 'nvptx64'" heddle variant --target nvtpx64-nvidia-cuda 'device={kind(cpu)}'
    expect 2 err 'limit is 8192 bytes' heddle variant "$(printf '%09000d' 0)"
    expect 2 err 'variant takes' heddle variant
    expect 2 err "'--context' is no option here, or lacks its value" heddle variant --context
    expect 2 err "'-target' is no option" heddle variant 'device={kind(cpu)}' -target x86_64
    expect 2 err 'not several' heddle variant --context '' --target x86 'device={kind(cpu)}'
}

test_the_back_end_and_the_device_are_chosen() {
    expect 0 out 'back end +tbb$' env HEDDLE_BACKEND=tbb heddle info
    expect 1 err 'HEDDLE_BACKEND is "mpi".* pool, omp, tbb and seq\.$' env HEDDLE_BACKEND=mpi heddle info
    cp -a "$build/bin" "$build/lib" .
    rm lib/heddle/libheddle-tbb.so
    expect 1 err 'oneTBB does not load.* pool, omp and seq\.$' env HEDDLE_BACKEND=tbb bin/heddle info
    expect 0 out '^Device 1' env HEDDLE_DEVICES=2 HEDDLE_DEVICE='target_device={device_num(1), kind("cpu")}' heddle info
    expect 1 err 'fits no device. On the CPU, device=\{kind\(fpga\)\} is not' env HEDDLE_DEVICE='device={kind(fpga)}' heddle info
    expect 1 err 'HEDDLE_DEVICE is not cpu, gpu or a selector .*column 1' env HEDDLE_DEVICE=cuda heddle info
    expect 0 out '^Device 0' env HEDDLE_DEVICE=CPU heddle info
}

test_an_installation_works_and_registers_the_driver() {
    cmake --install "$build" --prefix "$scratch/my prefix"
    "my prefix/bin/heddle-cc" main.c square.c -o program
    HEDDLE_LOG=1 ./program 2>&1 | grep 'my prefix/lib/heddle/heddle-compile' >/dev/null
    OCL_ICD_VENDORS="$scratch/my prefix/etc/OpenCL/vendors" "$build/tests/programs/acceptance_work_item_functions"
    DESTDIR=$scratch/staged cmake --install "$build" --prefix /usr
    grep -x /usr/lib/heddle/libheddle-opencl.so staged/etc/OpenCL/vendors/heddle.icd
}

set -x
test_examples_of_the_manual() {
    gdb -batch -ex run /bin/true | grep -q 'exited normally' || skip 'gdb may not trace here'
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
    while read -r page; do
        mkdir "${page##*/}"
        (cd "${page##*/}" && cp -r "$here/../../examples" . && ln -s "$here"/../../{bench,tests} . &&
            "$here/../support/console.sh" "$page")
    done < <(grep -l '^```console' "$here"/../../docs/*.md)
}

"test_$2"
