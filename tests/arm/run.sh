#!/bin/bash
# run.sh BUILD quick|full    builds Heddle for AArch64 in BUILD/arm, and runs its tests under qemu-user
# run.sh BUILD COMMAND...    runs a command where that build's programs can start
#
# The runtime, the checker, the `heddle` command and every program and kernel are Arm code. LLVM takes twenty times as
# long when emulated, so clang and the kernel compiler are this machine's, from BUILD, until the last step of a full run.
set -euo pipefail
self=$(realpath "$0")
plain=$(realpath "$1")
arm=$plain/arm
root=$arm/root
extent=$2
cd "$(dirname "$self")/../.."
export QEMU_LD_PREFIX=$root
# Or qemu may hang when a program with threads starts another: https://gitlab.com/qemu-project/qemu/-/issues/285
export G_SLICE=always-malloc

# unpack PACKAGE...    adds Debian's packages for Arm to the root
unpack() {
    local mark=$root/.$1 fresh=$arm/fresh link
    [[ ! -e $mark ]] || return 0
    rm -rf "$fresh"
    mkdir -p "$root"
    mmdebstrap --quiet --mode=chrootless --variant=extract --architectures=arm64 --include="$*" bookworm "$fresh"
    # qemu would show the programs these in place of the machine's.
    rm -rf "${fresh:?}"/{bin,dev,etc,sbin,tmp,var}
    find "$fresh" -type l -lname '/*' | while read -r link; do ln -sfrn "$fresh$(readlink "$link")" "$link"; done
    cp -alf "$fresh/." "$root"
    rm -rf "$fresh"
    touch "$mark"
}

# use_clang FOLDER    makes the clang in that folder the one that Heddle and its build run
use_clang() {
    mkdir -p "$arm/tools"
    for name in clang clang++; do
        printf '#!/bin/bash\nexec %q --start-no-unused-arguments %s --sysroot=%q --end-no-unused-arguments "$@"\n' \
            "$1/$name" '--target=aarch64-linux-gnu -fuse-ld=lld' "$root" >"$arm/tools/$name.new"
        chmod +x "$arm/tools/$name.new"
        # An unchanged compiler keeps its time, and so the kernel cache stays good.
        cmp -s "$arm/tools/$name"{.new,} || mv "$arm/tools/$name"{.new,}
    done
}

# configure FOLDER OPTION...
configure() {
    PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig \
        cmake -G Ninja -S . --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCMAKE_CROSSCOMPILING_EMULATOR=env \
        -DCMAKE_{C,CXX}_FLAGS_RELWITHDEBINFO=-O1 -DHEDDLE_WERROR=ON -DHEDDLE_TEST_TIMEOUT="$([[ $extent == quick ]] && echo 120 || echo 400)" \
        -DHEDDLE_CLANG="$arm/tools/clang" -DHEDDLE_CLANGXX="$arm/tools/clang++" -B "$@"
}

# docs/testing.md says why a test that hangs gets a second try.
run_tests() {
    ctest --test-dir "$arm/build" --parallel "$(nproc)" --repeat after-timeout:2 --output-on-failure --no-tests=error "$@"
}

unpack libc6-dev libstdc++-12-dev libomp-22-dev libsleef-dev libxxhash-dev libcmocka-dev ocl-icd-opencl-dev libtbb-dev \
    libjansson-dev libopenblas-dev libthrust-dev
# As the package's own script would.
cp -asf "$root"/usr/lib/aarch64-linux-gnu/{openblas-pthread/.,}

# Linux starts qemu for an Arm program if it has been told to. If it has not, a namespace of our own can be (from 6.7).
if ! "$root/lib/ld-linux-aarch64.so.1" --version &>/dev/null; then
    # shellcheck disable=SC2016
    exec unshare --user --map-root-user --mount bash -ec '
        mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
        cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
        "$QEMU_LD_PREFIX/lib/ld-linux-aarch64.so.1" --version >/dev/null
        exec "$@"' - "$self" "$plain" "${@:2}"
fi
[[ $extent == quick || $extent == full ]] || exec "${@:2}"

llvm=$(llvm-config-22 --prefix)
use_clang "$llvm/bin"
configure "$arm/build" -DHEDDLE_BORROWS_TOOLS=ON
ln -sf "$plain"/lib/heddle/heddle-{compile,clang.so,clang-cuda.so,host-pass.so} "$arm/build/lib/heddle"
cmake --build "$arm/build" --target heddle_{cli,omptarget,opencl,cudart,cublas,curand,cufft,cusparse,tbb,fuzz} \
    opencl_launches
[[ $extent == quick ]] || cmake --build "$arm/build" --target tests/{acceptance,opencl,unit}/all
fuzz=$arm/build/tests/generator/heddle-fuzz

[[ $extent == quick ]] || run_tests -R '^unit\.'
# qemu keeps a record for each page that is mapped, and the checker would reserve terabytes.
limited() (
    ulimit -v $(($1 << 20))
    "${@:2}"
)

# This machine's heddle compiles a kernel ahead for Arm.
"$arm/build/bin/heddle" nvcc examples/squares.cu -o "$arm/squares"
"$plain/bin/heddle" precompile --for 'device={arch(aarch64)}' "$arm/squares"
HEDDLE_LOG=1 "$arm/squares" 2>&1 | grep -Pzq 'SIMD engine from the bundle\n333338333350000\n'

if [[ $extent == quick ]]; then
    limited 48 run_tests -R '^(device\.(host_types|regions|waiting)\.O2|host\.mapping|opencl\.launches|example\.reduce)'
    "$fuzz" sweep 1 6
    exit
fi

# flang is not set up for Arm here, and the last of these reads the kernel compiler's build.
limited 48 run_tests -R '^(acceptance|cuda|device|hip|host|math|opencl)\.' -E 'fortran|every_built_in'
"$fuzz" sweep 1 500

# All of it as on an Arm machine: Heddle's compiler and plugins too, in Arm's own LLVM.
unpack clang-22 clang-tools-22 lld-22 llvm-22-dev
configure "$arm/whole" -DBUILD_TESTING=OFF -DHEDDLE_LLVM_LIBRARY="$root$llvm/lib/libLLVM-22.so" \
    -DHEDDLE_LINKER="$root$llvm/bin/ld.lld"
cmake --build "$arm/whole" --target heddle_{cli,omptarget,opencl}
use_clang "$root$llvm/bin"
# To an emulated linker, the root is the top folder.
sed -i "s|$root||" "$arm"/whole/lib/heddle/cuda/lib64/libcudart*
PATH=$arm/whole/bin:$arm/tools:$PATH limited 48 tests/install/first_programs.sh
