#!/bin/bash
# every_built_in.sh CLANG OWN_LIBRARY LIBCLC DRIVER: each function that clang's header declares for the driver's
# extensions and features has a definition.
set -euo pipefail
export LC_ALL=C
clang=$1
names=$(grep -aoE -- '-cl-ext=-all[^[:cntrl:]]*' "$4")
mapfile -t definitions < <(grep -aoE -- '-Dcl_khr_[a-z_]+=1' "$4")

declared() {
    for version in CL1.2 CL3.0; do
        "$clang" -x cl -cl-std=$version --target=nvptx64-nvidia-cuda --cuda-path=/nonexistent -nogpulib -cl-no-stdinc \
            -Xclang "$names" "${definitions[@]}" -Xclang -finclude-default-header -fsyntax-only \
            -Xclang -ast-dump=json /dev/null
    done | grep -oE '"mangledName": "_Z[^"]*' | cut -d'"' -f4 | grep -vE 'ocl_image|ocl_sampler' | sort -u
}

defined() {
    "${clang/clang/llvm-nm}" --defined-only --format=just-symbols "$2" "$3" | sort -u
}

wanted=$(declared)
missing=$(comm -23 <(echo "$wanted") <(defined "$@"))
echo "$(wc -l <<<"$wanted") functions are declared. Missing: ${missing:-none}"
[[ $(wc -l <<<"$wanted") -gt 8000 && -z $missing ]]
