#!/bin/bash
# A process that has less memory than its machine.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
export HEDDLE_THREADS=2

# limited MIB COMMAND...
limited() {
    (ulimit -v $(($1 << 10)) && exec "${@:2}")
}

test_a_mapping_past_ulimit_blames_the_limit() {
    heddle cc "$here/hungry.c" -o program
    ./program
    limited 1500 ./program 100
    expect 1 err 'ulimit -v' limited 1500 ./program 1000
}

test_a_compiler_past_ulimit_blames_the_limit() {
    heddle cc "$here/hungry.c" -o program
    HEDDLE_CACHE_DIR=$scratch/cache expect 1 err 'ulimit -v' limited 100 ./program
}

test_the_checker_makes_do_under_ulimit() {
    heddle cc "$here/hungry.c" -o program
    limited 16000 heddle check ./program 100
    expect 1 err 'Raise ulimit -v to 12 GiB' limited 4000 heddle check ./program 100
}

set -x
"test_$2"
