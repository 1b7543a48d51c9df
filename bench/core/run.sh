#!/bin/bash
# run.sh BUILD    measures queues, mappings and the kernel cache. docs/performance.md has the figures.
set -euo pipefail
heddle=$(realpath "$1")/bin/heddle
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'jobs -p | xargs --no-run-if-empty kill; rm -rf "$scratch"' EXIT

for name in mappings nowait_chain; do
    "$heddle" cc -O2 "$here/$name.c" -o "$scratch/$name"
    "$scratch/$name"
done
"$here/kernels.py" "$heddle"

echo "While other processes keep every core busy:"
for _ in $(seq "$(nproc)"); do
    sha256sum /dev/zero &
done
"$scratch/nowait_chain"
