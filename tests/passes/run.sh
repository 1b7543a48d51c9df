#!/bin/bash
# run.sh COMPILER NAME.ll
# Tests the step or workaround NAME. Each line `; RUN: [not] OPTIONS [| PREFIX]` runs `heddle-compile opt OPTIONS` on
# the file, and has FileCheck match what that prints and writes with the file's lines for PREFIX, by default CHECK.
# After `not` the compiler has to fail. The first line has to fail with `--skip NAME`, or it would test nothing.
set -euo pipefail
compiler=$1 file=$2
name=$(basename "$file" .ll)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

holds() {
    local line=$1 prefix=CHECK wanted=0 status=0 options
    shift
    [[ $line != *' | '* ]] || prefix=${line##* | }
    [[ $line != 'not '* ]] || wanted=1
    line=${line#not }
    read -ra options <<<"${line% | *}"
    rm -f "$scratch/written"
    "$compiler" opt "${options[@]}" "$@" "$file" "$scratch/written" >"$scratch/printed" 2>&1 || status=1
    if [[ -e $scratch/written ]]; then
        "$OBJDUMP" --dynamic-syms --disassemble --no-show-raw-insn "$scratch/written" 2>/dev/null ||
            strings --include-all-whitespace "$scratch/written"
    fi >>"$scratch/printed"
    "$FILECHECK" --check-prefix="$prefix" --input-file="$scratch/printed" "$file" && ((status == wanted))
}

mapfile -t lines < <(sed -n 's/^; RUN: //p' "$file")
for line in "${lines[@]}"; do
    holds "$line" || {
        echo "FAILED: $line"
        exit 1
    }
done
# Nothing runs without a module.
if [[ $name != load_module ]] && holds "${lines[0]}" --skip "$name" 2>/dev/null; then
    echo "FAILED: the first line holds without $name too."
    exit 1
fi
