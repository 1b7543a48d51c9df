#!/bin/bash
# lint.sh format                 lays out all C, C++ and OpenCL C code
# lint.sh check BUILD            runs clang-format, shellcheck, flake8, mypy, circles.py and clang-tidy on everything
# lint.sh tidy BUILD FILE        runs clang-tidy on one file, named from the top of the repository
set -euo pipefail
self=$(realpath "$0")
build=$(realpath "${2-.}")
cd "$(dirname "$self")/.."

code() {
    find bench examples include src tests -type f \( -name '*.c' -o -name '*.cpp' -o -name '*.h' -o -name '*.cl' \
        -o -name '*.clh' -o -name '*.cu' -o -name '*.hip' -o -name '*.hpp' \) -print0
}

# Device code and offloading programs are built by custom commands, which CMake's database leaves out.
tidy() {
    local file=$1 flags
    if grep -qF "\"file\": \"$PWD/$file\"" "$build/compile_commands.json"; then
        flags=(-p "$build")
    elif [[ $file == *.cl ]]; then
        # Kernels keep ids in ints, and the built-in functions are macros of types, with the parameters that OpenCL sets.
        flags=('--checks=-bugprone-narrowing-conversions,-bugprone-macro-parentheses,-misc-unused-parameters'
            -- --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx80 --cuda-path=/nonexistent -nogpulib
            -cl-std=CL3.0 -Xclang -cl-ext=+all -Dindex_t=int -Dcl_khr_subgroup_{ballot,shuffle,shuffle_relative}
            -D__opencl_c_{atomic_order_seq_cst,atomic_scope_device,work_group_collective_functions})
        # Only the driver declares those functions.
        [[ $file != tests/* ]] || flags+=(-Xclang -cl-ext=-cl_intel_subgroups)
    elif [[ $file == *.cu || $file == *.hip || $file == */@(cuda|hip)_client/* ]]; then
        # Kernels make ints of their unsigned ids, and share variables that clang takes for uninitialized statics.
        # CUDA is written much as C is, and shares headers with it.
        local off=-bugprone-narrowing-conversions,-bugprone-dynamic-static-initializers
        off+=,-misc-const-correctness,-misc-use-anonymous-namespace,-misc-definitions-in-headers
        off+=,-misc-non-private-member-variables-in-classes,-bugprone-exception-escape
        local dialect=(-D__CUDACC__ -isystem "$build/lib/heddle/cuda/include" -include cuda_runtime.h)
        if [[ $file == *.hip || $file == */hip_client/* ]]; then
            dialect=(-D__HIP__ -D__HIPCC__ -U__CUDA__ -D__AMDGCN_WAVEFRONT_SIZE__=64 -DLANES=64 -include hip/heddle/prelude.h
                -isystem "$build/lib/heddle/hip/include" -isystem "$build/lib/heddle/hip/include/heddle-hip")
        fi
        flags=(--load="$build/lib/heddle/heddle-clang-cuda.so" --checks="$off"
            -- -x cuda -fgpu-rdc --cuda-host-only -nocudainc -nocudalib --cuda-path=/nonexistent --offload-arch=sm_80
            -Xclang -target-sdk-version=12.8 -Wno-register -Wno-c++11-narrowing "${dialect[@]}" -I tests/support)
    elif [[ $file == src/device/* ]]; then
        flags=(-- --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx80 --cuda-path=/nonexistent
            -std=gnu23 -ffreestanding -I src)
    elif [[ $file == bench/* ]]; then
        flags=(-- -fopenmp -fopenmp-extensions -D_GNU_SOURCE -I bench -I src '-DWORKLOAD_DIR="."' '-DHEDDLE_DRIVER="."')
    else
        flags=(-- -fopenmp -fopenmp-extensions -D_GNU_SOURCE -I src -I include -I tests -I tests/support
            -isystem "$(pkg-config --variable=includedir ompi-c)")
    fi
    # The analyzer's default depth takes ten times as long.
    clang-tidy-22 --quiet "$file" --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=10000} "${flags[@]}"
}

case "${1-}" in
format) code | xargs -0 clang-format-22 -i ;;
tidy) tidy "$3" ;;
check)
    code | xargs -0 clang-format-22 --dry-run --Werror
    find .ci/run bench packaging scripts src tests -type f \( -name '*.*sh' -o -name run -o -path '*/bin/*' \) -print0 | xargs -0 shellcheck --external-sources
    flake8 --max-line-length=120 bench scripts src tests
    find bench scripts src -name '*.py' -print0 | xargs -0 mypy --strict --no-error-summary --cache-dir=/dev/null
    scripts/circles.py "$build"
    code | grep -zvE '\.(h|hpp|clh)$' | xargs -0 -n 1 -P "$(nproc)" "$self" tidy "$build"
    ;;
*)
    echo "usage: $0 format | check BUILD | tidy BUILD FILE" >&2
    exit 2
    ;;
esac
