#!/bin/bash
# install-translator.sh BUILD: puts Khronos's translator of SPIR-V in the build, if micromamba is there to fetch it.
set -euo pipefail
folder=$1/lib/heddle/spirv
if compgen -G "$folder/libLLVMSPIRVLib.so.*" >/dev/null || ! command -v micromamba >/dev/null; then
    exit 0
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo "Installing libllvmspirv22 from conda-forge."
# It takes the LLVM that Heddle's compiler has loaded.
if micromamba create --yes --quiet --prefix "$scratch/prefix" --override-channels --channel conda-forge --no-deps libllvmspirv22; then
    mkdir -p "$folder"
    cp "$scratch"/prefix/lib/libLLVMSPIRVLib.so.22.* "$folder"
else
    echo "That has failed, so OpenCL will take no SPIR-V. docs/opencl.md says how to add it." >&2
fi
