#!/bin/bash
# needed.sh RUNTIME PROGRAM CASE
# The case has to pass, and to fail without the workarounds that SKIP names.
set -euo pipefail
runtime=$1
shift
if ! grep -qw "${HEDDLE_ISA/avx512/avx512vl}" /proc/cpuinfo; then
    echo "Skipped: this CPU has no $HEDDLE_ISA."
    exit 77
fi
"$@"

# The runtime starts the compiler that lies beside it.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$runtime" "$scratch"
cp "$(dirname "$0")/skipping_compiler.sh" "$scratch/heddle-compile"
without() {
    SKIP=$1 LD_LIBRARY_PATH=$scratch:$LIBRARIES HEDDLE_CACHE_DIR=$scratch/cache_$1 timeout 60 "${@:2}"
}
without nothing "$@"
if without "$SKIP" "$@"; then
    echo "FAILED: the case passes without $SKIP. If LLVM has been repaired, delete the workaround."
    exit 1
fi
