#!/bin/bash
# The options and output of heddle check. tests/check has what it finds.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# check STATUS ARGUMENT...: leaves the reports in the file err.
check() {
    local status=0
    heddle check "${@:2}" >out 2>err || status=$?
    cat err
    [[ $status == "$1" ]]
}

test_check_describes_a_bug() {
    cp "$here/../acceptance/check/scratch_freed_early.c" 'a "b".c'
    heddle cc -g -DBUG -I"$here/../support" 'a "b".c' -o program
    check 66 --json 'my report.json' ./program
    grep -E '^heddle: use-after-free: a "b".c:[0-9]+: a read of 4 bytes after' err
    grep -E 'in the kernel at a "b".c:[0-9]+, by thread \(0, 0, 0\) of block \(0, 0, 0\)' err
    grep -E 'allocated at a "b".c:[0-9]+, freed at a "b".c:[0-9]+$' err
    grep '^  fix: Free' err
    grep -E '^ +512 x use-after-free' err
    python3 -m json.tool --compact 'my report.json' >compact
    grep -F '"launches":2,"failed_launches":0,"reports":[{"kind":"use-after-free"' compact
    grep -F '"file":"a \"b\".c","line":' compact
    grep -F '"count":512' compact

    check 66 sh -c './program; ./program; exit 3'
    [[ $(grep -c '^heddle: use-after-free' err) == 1 ]]
    grep -E '^ +1024 x' err
    grep 'own exit status was 3' err
    check 66 --only 'data-race, Use_After_Free' ./program
    check 1 --skip use-after-free --skip data-race ./program
    grep -x 'heddle: found nothing in 2 launches.' err
}

test_check_tells_of_a_failed_launch_whose_bug_is_skipped() {
    heddle cc -I"$here/../support" "$here/../check/threads.c" -o program
    check 1 --skip deadlock --json report.json ./program spin
    grep -x 'heddle: 1 of 1 launch failed, with no bug of the kinds that were looked for.' err
    grep '"failed_launches": 1,' report.json
    check 1 --skip barrier-divergence ./program stuck
    grep '1 of 1 launch failed' err
    check 0 ./program
    grep 'found nothing' err
}

build_two_bugs() {
    mkdir 'my src'
    echo 'shared = i;' >'my src/body.inc'
    printf '%s\n' 'int main(void)' '{' 'int shared = 0, out[8];' '#pragma omp target parallel for map(shared, out)' \
        'for (int i = 0; i < 8; i++) {' '#include "body.inc"' 'out[i + 1] = 0;' '}' '}' >'my src/two.c'
    heddle cc 'my src/two.c' -o program
}

test_check_writes_sarif_and_names_a_fragment() {
    build_two_bugs
    check 66 --sarif out.sarif sh -c './program; ./program'
    grep '^heddle: data-race: my src/body.inc:1: ' err
    grep "fix: .*'private'" err
    grep -x '  in the program ./program' err
    grep -x 'heddle: found 2 bugs in 2 launches of 2 processes:' err
    python3 -m json.tool --compact out.sarif >compact
    grep -F '"version":"2.1.0"' compact
    grep -E '"ruleId":"out-of-bounds",[^[]*"locations":\[[^]]*"uri":"my%20src/two.c"\},"region":\{"startLine":7\}' compact
}

test_check_reads_suppressions() {
    build_two_bugs
    printf '\xef\xbb\xbf# Known\r\n\r\n  Data_Race: body.inc  # for now\r\n' >one
    check 66 --suppressions one ./program
    grep -x 'heddle: found 1 bug in 1 launch:' err
    grep -x '1 report was suppressed.' err
    grep ' x out-of-bounds' err >pasted
    check 0 --suppressions one --suppressions pasted ./program
    grep 'Compile with --check' err
    echo '* my src/*.c:6' >other
    check 66 --suppressions other ./program
    grep 'found 2 bugs' err
    printf '\ndata-rase two.c\n' >typo
    check 2 --suppressions typo ./program
    grep "typo:2: 'data-rase' is no kind of bug. Did you mean 'data-race'" err
    check 2 --suppressions missing ./program
    grep 'cannot read missing' err
}

test_check_reports_endless_recursion() {
    printf '%s\n' 'static int down(volatile int *p) { return *p + down(p) + *p; }' 'int main(void)' '{' 'int n = 0;' \
        '#pragma omp target map(n)' 'n = down(&n);' '}' >deep.c
    heddle cc -w deep.c -o program
    check 66 ./program
    grep '^heddle: out-of-bounds: deep.c:1: .* overflow the thread.s stack' err
}

test_check_traces_only_what_screening_doubts() {
    heddle cc -I"$here/../support" -DBUG "$here/../acceptance/check/reverse_missing_barrier.c" -o wrong
    heddle cc -I"$here/../support" "$here/../acceptance/check/reverse_missing_barrier.c" -o right
    HEDDLE_LOG=1 check 0 ./right
    grep 'runs on the SIMD engine' err
    [[ $(grep -c 'is traced' err) == 0 ]]
    check 66 ./wrong
    mv err screened
    HEDDLE_ENGINE=reference check 66 ./wrong
    diff screened err
}

test_check_names_a_bad_transfer() {
    printf '#include <omp.h>\nint main(void)\n{\n%s\n%s\n}\n' 'char a[9] = {0}, *p = omp_target_alloc(8, 0);' \
        'omp_target_memcpy(p, a, 9, 0, 0, 0, 1); omp_target_free(p, 0); omp_target_free(p, 0);' >copy.c
    heddle cc -g copy.c -o program
    check 66 ./program
    grep 'out-of-bounds: copy.c:5: a write of 9 bytes that goes 1 past the end' err
    grep 'use-after-free: .*freed a second time' err
}

test_check_asks_for_source_lines() {
    printf 'int main(void)\n{\nint *p = 0;\n#pragma omp target\n*p = 1;\n}\n' >null.c
    clang-22 -fopenmp -fopenmp-targets=nvptx64-nvidia-cuda -Xopenmp-target -march=sm_80 --cuda-feature=+ptx80 -nogpulib \
        -foffload-lto --cuda-path=/nonexistent -c null.c
    heddle cc null.o -o program
    check 66 ./program
    grep 'unmapped-pointer: main:4: .*null pointer' err
    grep 'Add -g' err
}

test_check_shuffles_repeatably() {
    printf '#include <omp.h>\n#include <stdio.h>\nint main(void)\n{\n%s\n%s\n%s\n}\n' \
        '#pragma omp target teams num_teams(9) thread_limit(70)' '#pragma omp parallel' \
        'printf("%d %d\n", omp_get_team_num(), omp_get_thread_num());' >order.c
    heddle cc order.c -o program
    heddle check ./program >plain
    heddle check --shuffle 1 ./program >first
    heddle check --shuffle 2 ./program >second
    heddle check --shuffle 1 ./program | cmp - first
    diff <(sort plain) <(sort first)
    for field in 1 2; do
        [[ $(for run in plain first second; do cut -d' ' -f$field $run | cksum; done | sort -u | wc -l) == 3 ]]
    done
}

test_check_refuses_bad_input() {
    expect 2 err 'check takes' heddle check
    expect 2 err "'data-rcae' is no kind of bug. Did you mean 'data-race'" heddle check --only data-rcae true
    expect 2 err 'takes one or more of out-of-bounds' heddle check --skip , true
    expect 2 err "takes a seed .* not '-1'" heddle check --shuffle -1 true
    expect 2 err "'-json' is no option" heddle check --only data-race -json out true
    expect 127 err "cannot run '-missing'" heddle check -- -missing
    expect 1 err 'cannot write no/place' heddle check --json no/place touch ran
    [[ ! -e ran ]]
    expect 127 err "cannot run 'missing'" heddle check missing
    expect 5 err 'launched no kernel' heddle check sh -c 'exit 5' --json
    expect 1 err 'only heddle check may set it' env HEDDLE_CHECK=1 heddle info
}

test_check_counts_a_launch_that_crashes() {
    cat >crash.c <<'END'
#include <sys/mman.h>
int main(void)
{
    int *closed = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#pragma omp target is_device_ptr(closed)
    *closed = 1;
}
END
    heddle cc crash.c -o crash
    expect 139 err 'ended by a signal' heddle check --skip unmapped-pointer ./crash
    grep -x 'heddle: kernel at crash.c:5 crashed on a bad address.' err
    grep -x 'heddle: found nothing in 1 launch, but the program did not reach its end.' err
}

test_check_runs_on_the_cpu_when_a_gpu_is_chosen() {
    sed 's/reduction(+ : sum)/map(sum)/' "$here/../../examples/squares.c" >race.c
    heddle cc -g race.c -o race
    HEDDLE_DEVICE='device={kind(gpu)}' heddle check ./race 2>err || [[ $? == 66 ]]
    grep 'data-race: race.c:8' err
}

set -x
"test_$2"
