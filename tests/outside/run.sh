#!/bin/bash
# run.sh BUILD quick|full: other people's OpenCL programs and tests, as Debian packages them, on Heddle.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=$(realpath "$1")
extent=$2
if [[ $extent != quick && $extent != full ]]; then
    echo "usage: $0 BUILD quick|full" >&2
    exit 2
fi
results=$build/tests/outside
mkdir -p "$results"
export HEDDLE_CACHE_DIR=$build/tests/cache XDG_CACHE_HOME=$results/cache

# step NAME COMMAND...: keeps the output in NAME.txt, and shows it after a failure.
step() {
    local log=$results/$1.txt
    echo "$1"
    shift
    "$build/bin/heddle" run "$@" >"$log" 2>&1 || { tail -n 40 "$log" && false; }
}

step clinfo clinfo
grep -q 'Platform Name  *Heddle' "$results/clinfo.txt"
if grep ': error -[0-9]' "$results/clinfo.txt"; then
    exit 1
fi
step pyopencl /usr/bin/python3 "$here/pyopencl_checks.py"

/usr/bin/python3 "$here/pictures.py" "$build/bin/heddle" "$results" "$extent"

"$here/page.sh" "$build/bin/heddle" "$results"

routines=(xaxpy xdot)
slice=(-t '^api@' -t '^custom@' -t '^program@build@' -t '^program@execute@(local-memory|get-|scalar-arith|calls-struct)')
if [[ $extent == full ]]; then
    routines+=(xgemv xgemm)
    slice=()
    step clpeak clpeak
fi
for routine in "${routines[@]}"; do
    step "$routine" "clblast_test_$routine"
    grep -q '[1-9][0-9]* test(s) passed' "$results/$routine.txt"
done

step piglit piglit run cl --overwrite --all-concurrent --log-level dummy --timeout 900 "${slice[@]}" "$results/piglit"
piglit summary console "$results/piglit" >"$results/summary.txt"
grep -E '^ +(pass|fail|crash|skip|timeout):' "$results/summary.txt"
grep -Eq '^ +pass: +[1-9]' "$results/summary.txt"
if grep -E '^[a-z]+/.*: (fail|crash|timeout|incomplete)$' "$results/summary.txt" | grep -vxFf "$here/piglit_failures.txt"; then
    echo "These piglit tests fail, and piglit_failures.txt does not list them." >&2
    exit 1
fi
