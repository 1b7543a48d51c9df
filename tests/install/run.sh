#!/bin/bash
# Takes the committed tree as a stranger would: clones it, follows the README, installs it and packages it. Then it
# deletes the clone, and uses what is left.
set -euo pipefail
top=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HEDDLE_CACHE_DIR=$scratch/cache
unset MAKEFLAGS MAKELEVEL BUILD CMAKE_FLAGS

git clone --quiet "file://$top" "$scratch/clone"
cd "$scratch/clone"
make demo
tests/support/console.sh README.md
make install PREFIX="$scratch/prefix"
make package
mv build/heddle_*.deb "$scratch/heddle.deb"
if [[ -x ${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc ]]; then
    scripts/make-gpu-kit.sh build "$scratch/gpu kit"
fi
cd "$scratch"
rm -rf clone

if [[ -d 'gpu kit' ]]; then
    'gpu kit/run' --cpu
else
    echo 'Skipped: the GPU kit, which needs the CUDA toolkit.'
fi

mv prefix 'moved prefix'
"$top/tests/install/use.sh" "$scratch/moved prefix"

# The package goes into a root of its own, so that the machine stays as it is. What it depends on is outside that.
dpkg_in_root() {
    dpkg --root="$scratch/root" --log="$scratch/dpkg.log" --force-depends,not-root,bad-path,script-chrootless "$@"
}
dpkg-deb --field heddle.deb Depends | grep 'libjansson4'
apt-get install --simulate --no-install-recommends ./heddle.deb
mkdir -p root/var/lib/dpkg
dpkg_in_root --install heddle.deb
grep -x /usr/lib/heddle/libheddle-opencl.so root/etc/OpenCL/vendors/heddle.icd
ls root/usr/share/man/man1/heddle.1* root/usr/share/bash-completion/completions/heddle
"$top/tests/install/use.sh" "$scratch/root/usr"
dpkg_in_root --purge heddle
[[ $(ls root) == var ]]
