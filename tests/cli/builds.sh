#!/bin/bash
# The ways in which real projects call heddle cc and heddle c++.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_programs_need_no_environment() {
    heddle cc -O2 main.c square.c -o program
    env -i HEDDLE_CACHE_DIR="$HEDDLE_CACHE_DIR" ./program
}

test_one_word_drivers() {
    heddle-cc -c square.c
    nm square.o | grep ' T square_on_device$'
    heddle-c++ -x c++ main.c square.c -o program
    nm program | grep ' T _Z16square_on_devicei$'
    ./program
}

test_separate_steps_have_no_warnings() {
    heddle cc -Wall -Werror -MD -c main.c square.c
    grep '^square.o:.* square.c' square.d
    heddle cc -Werror -E square.c | grep '^#pragma omp target map'
    heddle cc -Werror -fsyntax-only square.c
    ar rc libsquare.a square.o
    heddle cc -Werror main.o -L. -lsquare -o program
    ./program
}

test_shared_library_in_a_plain_program() {
    heddle cc -Werror -shared -fPIC square.c -o libsquare.so
    clang-22 main.c ./libsquare.so -o program
    ./program
}

test_gpu_flags_are_replaced() {
    heddle cc -Werror -fopenmp=libgomp -foffload=nvptx-none --offload-arch=gfx90a --cuda-path=/opt/cuda \
        -fopenmp-targets=amdgcn-amd-amdhsa -Xopenmp-target=amdgcn-amd-amdhsa -march=gfx90a \
        -Xarch_device -march=sm_35 main.c square.c -o program
    ./program
}

test_device_flags_reach_the_device() {
    printf '#if defined __NVPTX__ != defined ON_DEVICE\n#error\n#endif\nint x;\n' >sides.c
    heddle cc -Xopenmp-target=amdgcn-amd-amdhsa -DON_DEVICE -c sides.c
}

test_host_flags_stay_on_the_host() {
    heddle cc -Werror -O2 -g -gsplit-dwarf -fcf-protection -march=native -fuse-ld=lld -Wl,--gc-sections \
        main.c square.c -o program
    ./program
}

test_lld_keeps_the_kernels_by_any_name() {
    heddle cc -c main.c square.c
    for linker in -fuse-ld=lld-22 --ld-path="$(command -v ld.lld-22)"; do
        heddle cc "$linker" -Wl,--gc-sections main.o square.o -o program
        ./program
    done
}

test_wide_atomics_link() {
    printf '_Atomic _Complex double z;\nint main(void) { z = 2; return z != 2; }\n' >wide.c
    heddle cc -Wno-atomic-alignment wide.c -o program
    ./program
}

# Any optimization would have turned the kernel's stack slots into values.
test_device_code_is_not_optimized() {
    heddle cc -O3 -save-temps main.c square.c -o program
    llvm-dis-22 program*.img -o - | grep ' = alloca '
}

test_impossible_flags_are_refused() {
    expect 1 err 'Remove -static' heddle cc -static main.c square.c
    expect 1 err '-fno-openmp would' heddle cc -fno-openmp main.c square.c
}

test_a_kernel_without_device_code_is_an_error() {
    heddle cc -c main.c square.c
    clang-22 main.o square.o -fopenmp -L"$build/lib/heddle" -Wl,-rpath,"$build/lib/heddle" -lomptarget -o program
    expect 1 err 'square.c:6 has no device code .* Link with heddle cc' ./program
}

test_a_moved_build_works() {
    local moved="$scratch/a b,c"
    mkdir "$moved"
    cp -a "$build/bin" "$build/lib" "$moved"
    ln -s "$moved/bin/heddle" link
    ./link cc main.c square.c -o program
    ldd program | grep -F "$moved/lib/heddle/libomptarget.so"
    ./program
}

test_response_files() {
    mkdir 'a b'
    mv square.c 'a b'
    printf '\xef\xbb\xbf--offload-arch=sm_70\r\n-fopenmp-targets=amdgcn-amd-amdhsa\r\n@sources\r\n' >flags
    printf '%s\n' "main.c 'a b/square.c'" '-DQUOTED=\"x\\y\"' >sources
    # More than a command line holds.
    printf -- '-UNAME%01000d\n' {1..2500} >>sources
    heddle cc @flags -o program
    ./program
    echo 'QUOTED' | heddle cc -E -x c - @<(printf %s '-DQUOTED=\"x\\y\"') | grep -Fx '"x\y"'
    echo @loop >loop
    expect 1 err 'loop includes itself' heddle cc @loop
    expect 1 err '@missing' heddle cc @missing
}

test_source_on_standard_input() {
    heddle cc -x c -c - -o square.o <square.c
    heddle cc main.c square.o -o program
    ./program
    echo '_OPENMP __FILE__' | heddle cc -E - | grep -E '^[0-9]{6} "<stdin>"$'
}

test_device_functions_across_files_at_each_level() {
    cp "$here"/across/* .
    for level in -O0 -O1 -Os -O3; do
        heddle cc -Werror -g $level -c caller.c callee.c
        rm -f libcallee.a
        ar rc libcallee.a callee.o
        heddle cc $level caller.o -L. -lcallee -o program
        ./program
    done
}

test_device_functions_do_not_cross_shared_libraries() {
    cp "$here"/across/* .
    heddle cc -shared -fPIC callee.c -o libcallee.so
    heddle cc caller.c ./libcallee.so -o program
    expect 1 err 'calls tripled at caller.c:[0-9]+.*does not cross shared libraries' ./program
    expect 1 err 'function pointer .*do not cross shared libraries' ./program by_pointer
}

test_cmake_finds_openmp() {
    cp "$here"/across/* .
    CC=heddle-cc CXX=heddle-c++ cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON
    cmake --build build
    build/program
}

test_the_compiler_can_be_chosen() {
    expect 0 out 'clang version 22' env HEDDLE_CLANG=' "clang-22" ' heddle c++ --version
    expect 1 err 'HEDDLE_CLANG is "no clang", which does not run' env HEDDLE_CLANG='no clang' heddle cc main.c
    printf '#!/bin/sh\necho 19.1.7\n' >old
    chmod +x old
    expect 1 err 'has another version.*version 22' env HEDDLE_CLANG=./old heddle cc main.c
    expect 0 err 'heddle-clang.so' env HEDDLE_CLANG=clang-22 heddle cc -### main.c
    printf '#!/bin/sh\ncase "$*" in *-fplugin=*) exit 1 ;; esac\nexec clang-22 "$@"\n' >without_plugins
    chmod +x without_plugins
    expect 1 err "cannot load Heddle's plugin" env HEDDLE_CLANG=./without_plugins heddle cc -c square.c
}

test_clauses_without_a_repair_are_errors() {
    cat >faulty.cpp <<'END'
struct holder {
    int bits : 5;
    void launch(int *sums, int count)
    {
        int x = 0;
#pragma omp parallel for schedule(static) lastprivate(conditional : x)
        for (int i = 0; i < count; i++)
            x = i;
#pragma omp target parallel for lastprivate(bits)
        for (int i = 0; i < count; i++)
            bits = i;
#pragma omp target update
        [=] {
#pragma omp taskloop
            for (int i = 0; i < 4; i++)
                sums[i] = count;
        }();
    }
};
END
    expect 1 err "^faulty.cpp:6:.*error: heddle: 'lastprivate.conditional:.' works only" heddle c++ -c faulty.cpp
    grep '^faulty.cpp:9:.*error: heddle: a kernel cannot write back a bit-field' err
    grep "^faulty.cpp:12:.*error: heddle: 'target update' names nothing" err
    grep "^faulty.cpp:1[46]:.*error: heddle: 'taskloop' cannot give its tasks a copy" err
}

test_standard_error_on_the_device() {
    printf '#include <stdio.h>\nint main(void)\n{\n#pragma omp target\n%s\n}\n' \
        '{ fprintf(stderr, "%d %.1f ", 4, 2.5); fputs("end\n", stderr); fflush(stdout); }' >print.c
    heddle cc print.c -o program
    expect 0 err '^4 2.5 end$' ./program
}

test_mpi_ranks_share_a_cache_and_keep_to_their_cpus() {
    export HEDDLE_CACHE_DIR=$scratch/cache OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    local ranks=(mpirun -n 2 --oversubscribe --mca btl 'self,vader' --mca oob_tcp_if_include lo)
    OMPI_CC=heddle-cc mpicc -O2 -Wall -Werror "$here/../../examples/jacobi_mpi.c" -o jacobi
    HEDDLE_LOG=1 HEDDLE_DEVICES=2 "${ranks[@]}" ./jacobi >out 2>log
    grep 'on 2 ranks (correct)' out
    [[ $(grep -c 'heddle-compile kernel' log) == 1 ]]
    [[ $("${ranks[@]}" --bind-to hwthread:overload-allowed heddle info | grep -cE 'workers +1$') == 2 ]]
}

set -x
"test_$2"
