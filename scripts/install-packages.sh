#!/bin/bash
# Installs the Debian packages of one group that are missing, and says which.
set -euo pipefail

case "${1-}" in
build)
    packages=(clang-22 clang-tools-22 llvm-22-dev llvm-22-tools lld-22 libclang-22-dev libomp-22-dev
        libstdc++-12-dev libsleef-dev libxxhash-dev libstb-dev uthash-dev libcmocka-dev libclc-22 ocl-icd-opencl-dev
        libtbb-dev libjansson-dev libopenblas-dev libkissfft-dev cmake ninja-build pkg-config python3)
    ;;
test) packages=(libllvm19 openmpi-bin libopenmpi-dev libclang-rt-22-dev gdb meson libthrust-dev flang-22 gcovr) ;;
roots) packages=(mmdebstrap qemu-user-static) ;;
package) packages=(dpkg-dev file git) ;;
bench) packages=(pocl-opencl-icd libpthreadpool-dev gcc gfortran flang-22) ;;
lint) packages=(clang-format-22 clang-tidy-22 shellcheck flake8 mypy) ;;
outside) packages=(clinfo clpeak python3-pyopencl python3-mako clblast-tests piglit pocl-opencl-icd ffmpeg darktable chromium) ;;
*)
    echo "usage: $0 build|test|roots|package|bench|lint|outside" >&2
    exit 2
    ;;
esac

if [[ -x ${CONDA_PREFIX:-/nonexistent}/bin/llvm-config ]]; then
    [[ $1 == build ]] || echo "A conda environment is active, so nothing is installed. This needs the likes of: ${packages[*]}"
    exit 0
fi
if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Heddle needs the likes of: ${packages[*]}"
    echo "docs/install.md says how to get all that a build needs from conda-forge."
    exit 0
fi

missing=()
for package in "${packages[@]}"; do
    status=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null || true)
    grep -qx installed <<<"$status" || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}" >&2
        echo "docs/install.md says how to do without root." >&2
        exit 1
    fi
    as_root=(sudo)
fi

echo "Installing missing Debian packages: ${missing[*]}"
# One unreachable source fails the update, though the others may have all that is needed.
"${as_root[@]}" apt-get update -qq || true
unknown=()
for package in "${missing[@]}"; do
    [[ -n $(apt-cache madison "$package") ]] || unknown+=("$package")
done
if ((${#unknown[@]})); then
    echo "This system's sources lack: ${unknown[*]}. docs/install.md says how to use conda-forge instead." >&2
    exit 1
fi
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
