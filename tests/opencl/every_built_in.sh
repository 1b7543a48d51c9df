#!/bin/bash
# every_built_in.sh CLANG HEDDLE LIBRARY...: each function that clang's header declares for the driver's
# extensions and features has a definition.
set -euo pipefail
export LC_ALL=C
clang=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo 'kernel void nothing(void) {}' >"$scratch/empty.cl"
names=$(HEDDLE_LOG=1 HEDDLE_CACHE_DIR=$scratch/cache "$2" explain "$scratch/empty.cl" 2>&1 | grep -oE -- '-cl-ext=-all[^ ]*')

declared() {
    for version in CL1.2 CL3.0; do
        "$clang" -x cl -cl-std=$version --target=nvptx64-nvidia-cuda --cuda-path=/nonexistent -nogpulib -cl-no-stdinc \
            -Xclang "$names" -Xclang -finclude-default-header -fsyntax-only \
            -Xclang -ast-dump=json /dev/null
    done | grep -oE '"mangledName": "_Z[^"]*' | cut -d'"' -f4 | sort -u
}

defined() {
    "${clang/clang/llvm-nm}" --defined-only --format=just-symbols "${@:3}" | sort -u
}

wanted=$(declared)
missing=$(comm -23 <(echo "$wanted") <(defined "$@"))
echo "$(wc -l <<<"$wanted") functions are declared. Missing: ${missing:-none}"
[[ $(wc -l <<<"$wanted") -gt 8000 && -z $missing ]]
