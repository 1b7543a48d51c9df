#!/bin/bash
# sanitizers.sh BUILD    builds the host-side code again under each set of sanitizers, and runs its tests
set -euo pipefail
plain=$(realpath "$1")
cd "$(dirname "$0")/.."

# libomp and the kernels are not instrumented.
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1:die_after_fork=0:allocator_may_return_null=1
export ASAN_OPTIONS=allocator_may_return_null=1:detect_stack_use_after_return=0
export LSAN_OPTIONS="suppressions='$PWD/tests/support/foreign_leaks.txt':print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1

# run FOLDER SANITIZERS TESTS
run() {
    local build=$plain/$1
    cmake -G Ninja -S . -B "$build" --log-level=WARNING -DHEDDLE_SANITIZE="$2" -DHEDDLE_BORROWS_TOOLS=ON \
        -DHEDDLE_TEST_CACHE="$plain/tests/cache"
    mkdir -p "$build/lib/heddle"
    ln -sf "$plain"/lib/heddle/heddle-{compile,clang.so,clang-cuda.so} "$build/lib/heddle"
    cmake --build "$build" --target heddle_cli heddle_omptarget heddle_opencl heddle_cudart heddle_tbb \
        tests/{unit,libraries,opencl}/all
    ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error -R "$3" -E "$left_out"
}

# The first runs no host-side code, and the others measure memory, which a sanitizer holds back.
left_out='every_built_in|many_launches|long_chains'
# Sanitizers cannot join the main thread, and do not see the checker's mapped table of its live objects.
left_out+='|main_ends_first|loading_at_once.check|cuda.*check'
# In a fork's child, what belonged to the parent's other threads counts as a leak.
left_out+='|forks_with_regions'
run address address,undefined '^(unit|libraries|host|opencl|cuda\.runtime)\.'

# ThreadSanitizer cannot see how libomp, libgomp and oneTBB order their tasks, and libomp cannot fork under it.
# Its own thread outlives a main that ends with pthread_exit.
left_out+='|libraries.(parallel|borrowed)|survival.(forks|exit_in_flight|main_ends)|host.(routines|devices|concurrency.*(auto|reference))'
left_out+='|deferred.(random_graphs|sets_and_all_memory|task_reduction|main_ends)'
run thread thread '^(unit|libraries|host|opencl|cuda\.runtime)\.'
"$plain/thread/tests/programs/library_parallel" pool seq executor
for name in posix_threads_share_an_input no_update_is_lost_between_exit_and_entry; do
    HEDDLE_CACHE_DIR=$plain/tests/cache "$plain/thread/tests/programs/host.concurrency.O2" "$name"
done
