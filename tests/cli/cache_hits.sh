#!/bin/bash
# What the kernel cache serves again.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
export HEDDLE_CACHE_DIR=$scratch/cache

# check_out FOLDER [SED_SCRIPT]
check_out() {
    mkdir "$1"
    sed "${2-}" "$here/two_kernels.c" >"$1/program.c"
    heddle cc -g "$scratch/$1/program.c" -o "$1/program"
}

# compiles COUNT PROGRAM
compiles() {
    HEDDLE_LOG=1 "$2" 2>log
    cat log
    [[ $(grep -c 'heddle-compile kernel' log) == "$1" ]]
}

test_a_fresh_checkout_compiles_no_kernel() {
    check_out old
    compiles 2 old/program
    check_out new
    compiles 0 new/program
    expect 1 err 'failed at program.c:16' new/program trap
    # A debugger has to find the new folder.
    grep -aF "$scratch/new" "$(sed -n '$s/.* engine from //p' log)" >/dev/null
}

test_an_edit_compiles_only_the_kernels_that_it_reaches() {
    check_out old
    compiles 2 old/program
    check_out new 's/return 2 \* x;/x += x;\n\n    return x;/'
    compiles 1 new/program
    expect 1 err 'kernel at program.c:15 failed at program.c:18' new/program trap
    expect 1 err 'kernel at program.c:13 failed at program.c:16' old/program trap
}

test_an_edit_of_a_constant_is_not_served_the_old_kernel() {
    check_out old
    old/program
    check_out new 's/2 \* x/3 * x/; s/first != 6/first != 9/'
    new/program
}

test_a_read_only_cache_is_read() {
    check_out old
    old/program
    local command=(env HEDDLE_LOG=1 old/program)
    chmod -R a-w cache
    trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
    ((EUID != 0)) || command=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override "${command[@]}")
    "${command[@]}" 2>log
    cat log
    [[ $(grep -c 'heddle-compile\|warning' log) == 0 ]]
}

# Every kernel has a very long name in its slice, so that one run of the compiler does not cut them all.
test_a_module_with_large_slices_is_cut_in_parts() {
    {
        echo "#define same $(head -c 200000 /dev/zero | tr '\0' a)"
        echo 'static int same(int i) { return i; }'
        echo 'int main(int argc, char **argv) { int sum = 0;'
        for number in {1..40}; do
            printf 'if (%d %% 39 == argc) {\n#pragma omp target map(sum)\nsum += same(argc) * %d;\n}\n' "$number" "$number"
        done
        echo "return sum != 41; }"
    } >large.c
    heddle cc large.c -o program
    HEDDLE_THREADS=1 HEDDLE_LOG=1 ./program 2>log
    [[ $(grep -c 'heddle-compile cut' log) -ge 2 ]]
}

set -x
"test_$2"
