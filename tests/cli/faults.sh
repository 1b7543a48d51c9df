#!/bin/bash
# The kernel cache, and what goes wrong around it.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
export HEDDLE_CACHE_DIR=$scratch/cache TMPDIR=$scratch
opencl_program=$build/tests/programs/acceptance_untaken_early_return

test_eight_processes_fill_one_cache() {
    heddle cc main.c square.c -o program
    seq 8 | HEDDLE_LOG=1 xargs -P8 -n1 sh -c "./program && heddle run '$opencl_program'" 2>log
    [[ $(grep -c 'heddle-compile kernel --name __omp' log) == 1 ]]
}

test_a_killed_compilation_leaves_a_usable_cache() {
    heddle cc main.c square.c -o program
    for delay in 0.02 0.04 0.06 0.08 0.11; do
        rm -rf cache
        timeout --signal=KILL $delay ./program || true
        ./program
    done
}

# The header is a pipe at first, which holds clang until the cache is gone.
test_the_cache_may_be_deleted_while_clang_runs() {
    mkfifo gate.h
    printf '#include "%s/gate.h"\nkernel void fill(global int *x) { *x = 1; }\n' "$scratch" >fill.cl
    heddle explain fill.cl >report &
    exec 3>gate.h
    rm -r cache gate.h
    touch gate.h
    exec 3>&-
    wait $!
    grep 'SIMD engine' report
}

test_another_llvm_does_not_get_the_entries_of_the_first() {
    heddle cc main.c square.c -o program
    ./program
    # The dynamic linker passes over a library of another word size, so the compiler still starts.
    local library
    library=$(ldd "$build/lib/heddle/heddle-compile" | awk '/libLLVM/ { print $1 }')
    mkdir other
    { printf '\x7fELF\x01' && head -c 1000 /dev/zero; } >"other/$library"
    HEDDLE_LOG=1 LD_LIBRARY_PATH=$scratch/other ./program 2>log
    grep 'heddle-compile kernel' log
}

test_damaged_entries_are_compiled_again() {
    heddle cc main.c square.c -o program
    ./program
    truncate --size=100 cache/*
    ./program
    for entry in cache/*; do
        printf '\xcc\xcc' | dd of="$entry" bs=1 seek=90 conv=notrunc
    done
    HEDDLE_LOG=1 ./program 2>log
    [[ $(grep -c 'is damaged' log) -ge 2 ]]
}

test_a_cache_that_others_can_write_is_not_used() {
    heddle cc main.c square.c -o program
    ./program
    chmod o+w cache
    HEDDLE_LOG=1 ./program 2>log
    grep 'warning: HEDDLE_CACHE_DIR is not used, because other users can write' log
    grep -F "engine from $scratch/heddle-cache-" log
}

test_a_missing_home_does_no_harm() {
    heddle cc main.c square.c -o program
    env -u HEDDLE_CACHE_DIR -u XDG_CACHE_HOME -u HOME ./program
    env -u HEDDLE_CACHE_DIR -u XDG_CACHE_HOME HOME=/proc/nowhere ./program
}

test_a_full_or_read_only_disk_does_no_harm() {
    unshare --map-root-user --mount true || skip 'this user cannot mount a small disk'
    heddle cc main.c square.c -o program
    mkdir disk
    for options in size=8k ro; do
        env -u HEDDLE_CACHE_DIR -u XDG_CACHE_HOME HOME="$scratch/disk" unshare --map-root-user --mount \
            sh -c "mount -t tmpfs -o mode=700,$options none disk && ./program && heddle run '$opencl_program'"
    done
}

test_a_write_that_fails_is_an_error_of_the_compiler() {
    heddle cc main.c square.c -o program
    HEDDLE_LOG=1 ./program 2>log
    command=$(grep -m1 '^heddle: running .*\.so\.' log | cut -d' ' -f3-)
    expect 1 err 'cannot write /dev/full' sh -c "${command% *} /dev/full"
}

test_the_cache_is_shown_cleared_and_limited() {
    heddle cc main.c square.c -o program
    ./program
    touch cache/notes.txt
    expect 0 out '/cache: 4 files, [0-9.]+ KiB of at most 1.0 GiB$' heddle cache
    expect 0 out 'of at most 20.0 MiB$' env HEDDLE_CACHE_SIZE='20 mb' heddle cache show
    old=(cache/*.*)
    touch --date='2 days ago' "${old[@]}"
    HEDDLE_CACHE_SIZE=1K HEDDLE_ENGINE=reference ./program
    [[ $(echo cache/*) == cache/*.bc\ cache/notes.txt ]]
    expect 0 out 'removed 1 files' heddle cache clear
    [[ $(ls cache) == notes.txt ]]
    expect 2 err "given 'all'" heddle cache clear all
}

test_a_bundle_is_unpacked_for_perf() {
    heddle cc main.c square.c -o program
    heddle precompile program
    rm -r cache
    PERF_BUILDID_DIR=.debug HEDDLE_UNPACK=0 HEDDLE_LOG=1 ./program 2>log
    grep 'engine from the bundle$' log
    PERF_BUILDID_DIR=.debug HEDDLE_LOG=1 ./program 2>log
    image=$(sed -n 's/.* engine from //p' log)
    [[ $(echo "$scratch"/cache/*) == "$image" ]]
    nm "$image" | grep __omp_offloading
    inode=$(stat --format=%i "$image")
    HEDDLE_UNPACK=1 HEDDLE_LOG=1 ./program 2>log
    grep -F "engine from $image" log
    [[ $(stat --format=%i "$image") == "$inode" ]]
}

test_a_library_keeps_its_bundle_when_the_program_changes_directory() {
    heddle cc -shared -fPIC square.c -o libsquare.so
    clang-22 "$here/wanderer.c" -o program
    heddle precompile libsquare.so
    HEDDLE_LOG=1 ./program 2>log
    grep -F "in $scratch/libsquare.so.heddle" log
}

test_a_crash_inside_malloc_does_not_hang() {
    heddle cc -shared -fPIC square.c -o libsquare.so
    clang-22 "$here/wanderer.c" -o program
    ulimit -c 0
    [[ $(sh -c './program crash; echo $?') == 139 ]]
}

test_odd_names_stay_text() {
    # shellcheck disable=SC2016 # nothing may expand it
    local odd='a "b" $(touch oops); `c` 100% '\''d'\'
    mkdir "$odd"
    cp square.c "$odd/$odd.c"
    heddle cc main.c "$odd/$odd.c" -o "$odd/$odd"
    export HEDDLE_CACHE_DIR=$scratch/$odd/$odd.cache
    heddle profile --trace "$odd/trace" "$odd/$odd" 2>&1 | grep -F "$odd.c:6"
    python3 -m json.tool "$odd/trace" | grep -F "${odd//\"/\\\"}.c:6"
    HEDDLE_CACHE_DIR+=$(printf '/%0200d' 1 2 3 4 5) HEDDLE_LOG=1 "$odd/$odd" 2>log
    grep -m1 '^heddle: running .*\.so\.' log | cut -d' ' -f3- | sh -e
    [[ -n $(find . -name '*.so.??????') ]]
    heddle check "$odd/$odd"
    heddle precompile "$odd/$odd"
    [[ -z $(find . -name oops) ]]
}

set -x
"test_$2"
