#!/bin/bash
# Seeing what a program does: heddle profile, debuggers, crashes and long compilations.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_profile_shows_kernels_and_wasted_transfers() {
    heddle cc -g -O2 "$here/wasteful.c" -o program
    heddle profile --trace trace.json ./program 2>table
    cat table
    grep -E '^ +5 .* SIMD +wasteful.c:[0-9]+ \(main\)$' table
    grep -E '^ +5 .* 39.1 KiB .* 4 +[^ ]*wasteful.c:[0-9]+, table to device$' table
    grep -E '^ +5 .* 0 +[^ ]*wasteful.c:[0-9]+, changing to device$' table
    grep -E '^ +1 .*wasteful.c:[0-9]+, to device$' table
    [[ $(grep 'same unchanged data' table) == *'table to device: the same unchanged data was sent 4 times over'* ]]
    [[ $(grep -c 'same unchanged data' table) == 1 ]]
    [[ $(python3 -m json.tool trace.json | grep -c '"cat": "launch"') == 5 ]]
    grep -E '"name":"compile wasteful.c:[0-9]+ \(main\)","cat":"compile","ph":"X","ts":[0-9.]+,"dur":' trace.json

    HEDDLE_ENGINE=reference heddle profile "$build/tests/programs/acceptance_untaken_early_return" 2>table
    grep -E 'reference +program.cl:[0-9]+ \(run\)' table
    grep -E 'harness.h:[0-9]+, to host' table
    expect 4 err 'did nothing on a device' heddle profile sh -c 'exit 4'
    expect 2 err 'profile takes' heddle profile --trace out
}

test_profile_keeps_kernels_apart_and_outlives_the_program() {
    heddle c++ -O2 "$here/abrupt.cpp" -o program
    for ending in _exit kill; do
        heddle profile ./program $ending 2>table || true
        cat table
        for launches in 3 2000; do
            [[ $(grep -cE "^ +$launches .* SIMD +abrupt.cpp:[0-9]+ \(.*<.*>.*\)$" table) == 1 ]]
        done
    done
}

test_no_output_replaces_a_program() {
    heddle cc main.c square.c -o program
    cp program original
    expect 2 err 'program is a program, and the output would replace it' heddle profile --trace ./program argument
    expect 2 err 'would replace it' heddle check --json ./program argument
    expect 2 err 'would replace it' heddle precompile -o program ./program
    cmp program original
}

# run_to_breakpoint PLACE PROGRAM [LAUNCHER...]: leaves what gdb printed in the file `session`.
run_to_breakpoint() {
    "${@:3}" gdb -batch -ex 'set breakpoint pending on' -ex "break $1" -ex run -ex backtrace "$2" >session 2>&1 || true
    if grep -q 'Operation not permitted' session; then skip 'gdb may not trace here'; fi
}

test_gdb_stops_in_a_kernel() {
    heddle cc -g -O2 "$here/wasteful.c" -o program
    line=$(grep -n 'sum += ' "$here/wasteful.c" | cut -d: -f1)
    run_to_breakpoint "wasteful.c:$line" ./program
    grep -E "Breakpoint 1.*__omp_offloading.* at .*wasteful.c:$line" session
}

# The program's whole kernel is on the second line of its source.
test_gdb_stops_in_an_opencl_kernel() {
    printf 'first line\nsecond line\n' >program.cl
    run_to_breakpoint program.cl:2 "$build/tests/programs/acceptance_untaken_early_return" heddle run
    grep -E 'Breakpoint 1.* run .* at .*program.cl:2$' session
    grep -E '^2\s+second line$' session
}

test_a_crash_names_its_kernel() {
    heddle cc -O2 "$here/crashing.c" -o program
    ulimit -c 0
    for engine in simd reference; do
        export HEDDLE_ENGINE=$engine
        expect 139 err "^heddle: kernel at crashing.c:[0-9]+ crashed .*'heddle check'" sh -c 'exec ./program'
        expect 139 err '^heddle: kernel at crashing.c:[0-9]+ overflowed its stack' sh -c 'exec ./program deep'
    done
    [[ $(sh -c './program on host; echo $?' 2>&1 | grep -v Segmentation) == 139 ]]
}

test_the_signal_that_ends_a_watched_program_is_named() {
    for command in check profile; do
        # shellcheck disable=SC2016 # for the inner shell to expand
        expect 137 err '^heddle: sh was ended by a signal: Killed' heddle $command sh -c 'kill -KILL $$'
    done
}

test_a_long_compilation_is_announced_on_a_terminal() {
    cp -a "$build/bin" "$build/lib" .
    mv lib/heddle/heddle-compile real
    # shellcheck disable=SC2016 # for the stand-in to expand
    printf '#!/bin/sh\n[ "$1" = kernel ] && sleep 2.3\nexec ./real "$@"\n' >lib/heddle/heddle-compile
    chmod +x lib/heddle/heddle-compile
    bin/heddle cc main.c square.c -o program
    HEDDLE_CACHE_DIR=$scratch/cache script --quiet --return --command ./program /dev/null </dev/null | grep 'still compiling the kernel at square.c:6'
}

set -x
"test_$2"
