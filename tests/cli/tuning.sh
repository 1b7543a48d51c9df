#!/bin/bash
# heddle profile --gpu, its page, and coverage. The counts here are worked out by hand.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# row FILE MARK COUNTS: the table has those counts for the last line of the file that has the mark.
row() {
    tr -s ' ' <table | grep -Fx " $3 $1:$(grep -nF "$2" "$1" | tail -n 1 | cut -d: -f1)"
}

# There are 2,048 warps. A row of 32 floats has 4 sectors, and a column 32. A column of the tile is all in one bank.
test_gpu_counts_of_transposes() {
    cp "$here/../../examples/transpose.cu" .
    heddle nvcc transpose.cu -o program
    heddle profile --gpu ./program 2>table
    cat table
    row transpose.cu 'out[x][y]' '100% 4096 73728 16384 - - -'
    tr -s ' ' <table | grep -Fx ' 100% 2048 8192 8192 2048 63488 - transpose.cu:19'
    row transpose.cu 'tile[x][y]' '100% 2048 8192 8192 2048 0 -'
    row transpose.cu 'tile[y][x]' '100% 2048 8192 8192 2048 0 -'
    grep 'transpose.cu:10: A request touches 18.0 sectors where 4.0 would do' table
    grep 'transpose.cu:19: A request meets 31.0 bank conflicts' table
    [[ $(grep -c '^heddle:' table) == 2 ]]
}

# Each form adds 255 times, with three accesses. The first does so in 5 x 8 + 4 + 2 + 1 warps, and the others in
# 4 + 2 + 6. The second has 4 x 1 + 2 x 3 + 7 + 7 + 7 + 3 + 1 conflicts for each access.
test_gpu_counts_of_reductions() {
    cp "$here/reductions.cu" .
    heddle nvcc reductions.cu -o program
    heddle profile --gpu --html page.html --trace trace.json ./program 2>table
    cat table
    row reductions.cu '// divergent' '17% - - - 141 0 -'
    row reductions.cu '// strided' '66% - - - 36 105 -'
    row reductions.cu '// sequential' '66% - - - 36 0 -'
    row reductions.cu '// atomic' '100% 24 24 24 - - 744'
    grep -F '&#60;/table&#62;&#60;script&#62;' page.html
    if grep '<script\|<b>' page.html; then false; fi
    python3 - <<'END'
import json
events = [(e["ph"], e["name"]) for e in json.load(open("trace.json"))["traceEvents"] if e["cat"] == "nvtx"]
assert events == [("b", "whole"), ("B", "<b>first</b>"), ("E", ""), ("e", "")], events
END
    heddle profile ./program 2>table
    grep -E '^ +1 .* SIMD +reductions.cu:7 \(reduce<2>\)$' table
    grep -E '^ +3 +[0-9.]+ +100.0 .* total$' table
}

test_gpu_counts_of_openmp_are_sampled() {
    cat >strided.c <<'END'
#include <stdlib.h>
int main(void) {
    struct { double x, y; } *p = calloc(1 << 21, 16);
#pragma omp target teams distribute parallel for map(p[:1 << 21]) num_teams(1 << 14) thread_limit(128)
    for (int i = 0; i < 1 << 21; i++)
        p[i].x = i;
    return p[5].x != 5 || p[200].x != 200;
}
END
    heddle cc -O2 strided.c -o program
    heddle profile --gpu ./program 2>table
    cat table
    grep 'strided.c:6: A request touches 16.0 sectors where 8.0 would do' table
    grep 'sampled, down to one block in 3' table
}

# 250 of 1,000 threads take the branch, in each of two runs.
write_covered_programs() {
    cat >omp.c <<'END'
int main(void) {
    int a[1000];
#pragma omp target teams distribute parallel for map(from : a)
    for (int i = 0; i < 1000; i++) {
        if (i % 4 == 0)
            a[i] = 1;
        else
            a[i] = 2;
    }
    return a[5] != 2;
}
END
    cat >cuda.cu <<'END'
__managed__ int a[1000];
__global__ void unused() { a[0] = 0; }
__global__ void kernel() {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 4 == 0)
        a[i] = 1;
    else
        a[i] = 2;
}
int main() { kernel<<<10, 100>>>(); cudaDeviceSynchronize(); return a[5] != 2; }
END
}

run_on_both_engines() {
    for program in omp cuda; do
        HEDDLE_ENGINE=simd "./$program"
        HEDDLE_ENGINE=reference "./$program"
    done
}

test_coverage_for_gcovr() {
    write_covered_programs
    heddle cc -O2 --coverage omp.c -o omp
    heddle nvcc --coverage cuda.cu -o cuda
    run_on_both_engines
    gcovr --gcov-executable 'llvm-cov-22 gcov' --json counts.json
    python3 - <<'END'
import json
files = {file["file"]: {line["line_number"]: line for line in file["lines"]} for file in json.load(open("counts.json"))["files"]}
for name in "omp.c", "cuda.cu":
    lines = files[name]
    assert [lines[number]["count"] for number in (5, 6, 8)] == [2000, 500, 1500], lines
    assert sorted(branch["count"] for branch in lines[5]["branches"] if branch["count"]) == [500, 1500], lines
assert files["cuda.cu"][2]["count"] == 0 and files["omp.c"][1]["count"] == 2
END
}

# counts FILE LINE...: what gcovr has for those lines of the file whose name ends so.
counts() {
    gcovr --gcov-executable 'llvm-cov-22 gcov' --json counts.json
    python3 - "$@" <<'END'
import json, sys
[file] = [file for file in json.load(open("counts.json"))["files"] if file["file"].endswith(sys.argv[1])]
print(*(sum(line["count"] for line in file["lines"] if line["line_number"] == int(number)) for number in sys.argv[2:]))
END
}

test_coverage_of_fortran() {
    cat >fill.f90 <<'END'
subroutine fill(a)
  integer :: a(1000), i
  !$omp target teams distribute parallel do map(from: a)
  do i = 1, 1000
    if (mod(i, 4) == 0) then
      a(i) = 1
    else
      a(i) = 2
    end if
  end do
end subroutine
END
    printf '%s\n' 'integer :: a(1000)' 'call fill(a)' 'if (a(5) /= 2) then' 'error stop' 'end if' 'end' >demo.f90
    heddle fortran -O2 --coverage -c fill.f90
    heddle fortran --coverage demo.f90 fill.o -o demo
    HEDDLE_ENGINE=simd ./demo
    HEDDLE_ENGINE=reference ./demo
    [[ $(counts fill.f90 5 6 8) == '2000 500 1500' && $(counts demo.f90 2 4) == '2 0' ]]
    [[ -f fill.device.gcda && -f demo-demo.gcda && ! -e default.profraw ]]
}

test_coverage_of_opencl() {
    cat >program.cl <<'END'
kernel void unused(global int *a) { a[0] = 0; }
kernel void run(global int *a, int divisor) {
    const int i = get_global_id(0);
    if (i % divisor == 0)
        a[i] = 1;
    else
        a[i] = 2;
}
END
    clang-22 "$here/opencl_host.c" -lOpenCL -o program
    export HEDDLE_COVERAGE='all "my" counts/new'
    HEDDLE_ENGINE=simd heddle run ./program 4
    HEDDLE_ENGINE=reference heddle run ./program 4
    cmp program.cl "$HEDDLE_COVERAGE"/*-program.cl
    [[ $(counts -program.cl 1 4 5 7) == '0 128 32 96' && $(find "$HEDDLE_COVERAGE" -mindepth 1 | wc -l) == 3 ]]
    HEDDLE_COVERAGE=program.cl/below expect 1 err 'program.cl/below cannot be created' heddle run ./program 4
}

test_coverage_for_llvm_cov() {
    write_covered_programs
    heddle cc -fprofile-instr-generate -fcoverage-mapping omp.c -o omp
    heddle nvcc -Xcompiler -fprofile-instr-generate,-fcoverage-mapping cuda.cu -o cuda
    LLVM_PROFILE_FILE=%p.profraw run_on_both_engines
    [[ -z $(find . -name '*.gc*') ]]
    llvm-profdata-22 merge ./*.profraw -o counts
    for program in omp cuda; do
        llvm-cov-22 export --format=lcov --instr-profile counts "$program" | tee report
        for line in DA:6,500 DA:8,1500 'BRDA:5,.*,500' 'BRDA:5,.*,1500'; do
            grep -x "$line" report
        done
    done
}

"test_$2"
