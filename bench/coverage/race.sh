#!/bin/bash
# race.sh HEDDLE: the time of kernels.cu with each kind of coverage, over its plain time. The builds take turns.
set -euo pipefail
heddle=$(realpath "$1") source=$(dirname "$(realpath "$0")")/kernels.cu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$heddle" nvcc -O2 "$source" -o plain
"$heddle" nvcc -O2 --coverage "$source" -o gcov
"$heddle" nvcc -O2 -fprofile-instr-generate -fcoverage-mapping "$source" -o llvm-cov
for _ in 1 2 3; do
    for build in plain gcov llvm-cov; do
        "./$build" | sed "s/^/$build /"
    done
done | awk '
    !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
    $2 in digest && digest[$2] != $4 { print "The results of " $2 " differ."; exit 1 }
    { digest[$2] = $4 }
    END {
        printf "%-10s %10s %10s %10s\n", "", "plain ms", "gcov", "llvm-cov"
        for (name in digest)
            printf "%-10s %10.2f %10.2f %10.2f\n", name, best["plain", name], best["gcov", name] / best["plain", name],
                best["llvm-cov", name] / best["plain", name]
    }'
