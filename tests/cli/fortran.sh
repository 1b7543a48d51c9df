#!/bin/bash
# The ways in which real projects call heddle fortran, and what the other commands say of its programs.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# region FILE LINES...: a program with an array `a` of 8 by 8, and these lines from the fourth on.
region() {
    local file=$1
    shift
    printf '%s\n' 'program demo' '  integer :: a(8, 8), i' '  a = 1' "$@" 'end program' >"$file"
}

test_fortran_with_cmake() {
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(demo C Fortran)
find_package(OpenMP REQUIRED COMPONENTS Fortran)
add_library(parts STATIC parts.F90 old.f twice.c)
add_executable(demo demo.f90)
target_link_libraries(demo parts OpenMP::OpenMP_Fortran)
END
    cat >parts.F90 <<'END'
#define STEP 1
module parts
  interface
    integer function twice(x) bind(c)
      !$omp declare target
      integer, value :: x
    end function
  end interface
contains
  integer function next(x)
    !$omp declare target
    integer :: x
    next = x + STEP
  end function
end module
END
    # shellcheck disable=SC2016 # the dollar is Fortran's
    printf '%s\n' '      SUBROUTINE NEGATE(A)' '      INTEGER A(4)' 'C$OMP TARGET' 'C$OMP& MAP(A)' '      A = -A' 'C$OMP END TARGET' \
        '      END' >old.f
    printf '%s\n' 'int twice(int x) { return 2 * x; }' '#pragma omp declare target to(twice)' >twice.c
    cat >demo.f90 <<'END'
use parts
integer :: a(4), i
!$omp target teams distribute parallel do map(from: a)
do i = 1, 4
  a(i) = twice(next(i))
end do
call negate(a)
print *, a
end
END
    CC=heddle-cc FC=heddle-fortran cmake -G Ninja -B build .
    cmake --build build
    OMP_TARGET_OFFLOAD=mandatory expect 0 out '^ -4 -6 -8 -10$' build/demo
}

# shellcheck disable=SC2016
test_fortran_prints_and_stops() {
    region prints.f90 "print *, 'before'" '!$omp target' "print *, 'in', a(1:2, 1), 2.5, 1d-20, .true., (1., 2.)" \
        '!$omp end target' "print *, 'after'" '!$omp target' 'if (a(1, 1) == 1) stop 3' '!$omp end target'
    OMPI_FC=heddle-fortran mpifort prints.f90 -o device
    flang-22 prints.f90 -o host
    ./host >expected || [[ $? == 3 ]]
    ./device >got 2>err || grep 'prints.f90:10 .*stop statement' err
    diff expected got
}

# shellcheck disable=SC2016
test_fortran_with_a_false_condition() {
    region host.f90 '!$omp target teams distribute parallel do if(a(1, 1) == 0)' 'do i = 1, 8' 'a(i, 2) = i' 'end do' \
        'print *, sum(a(:, 2))'
    heddle fortran host.f90 -o host
    expect 0 out '^ 36$' ./host
}

test_fortran_expects_contiguous_arrays() {
    heddle fortran "$here/../fortran/strides.f90" -o strides
    HEDDLE_LANES=16 heddle explain ./strides | grep 'strides.f90:11 *load: contiguous, after a test'
}

# shellcheck disable=SC2016
test_fortran_refusals() {
    region last.f90 '!$omp target teams distribute lastprivate(i)' 'do i = 1, 8' 'end do'
    expect 1 err 'last.f90:[0-9:]+ error: flang 22 cannot compile this yet: lastprivate' heddle fortran -c last.f90
    region step.f90 '!$omp target update to(a(1:8:2, 1))'
    expect 1 err 'step.f90":4:.*stride cannot be specified' heddle fortran -c step.f90
    region task.f90 '!$omp target parallel' '!$omp task' 'a = 2' '!$omp end task' '!$omp end target parallel'
    expect 1 err 'task.f90:5:.*Write `target` and `parallel` as two directives' heddle fortran -c task.f90
    [[ ! -e last.o && ! -e step.o && ! -e task.o ]]
}

# shellcheck disable=SC2016
test_fortran_names_and_lines() {
    region wrong.f90 '!$omp target data map(to: a(:, 1:7))' '!$omp target teams distribute parallel do map(alloc: a(:, 1:7))' \
        'do i = 1, 8' 'a(1, i) = 2' 'end do' '!$omp end target data' 'if (a(1, 1) == 2) stop 1'
    heddle fortran --check wrong.f90 -o wrong
    heddle check ./wrong >report 2>&1 || [[ $? == 66 ]]
    cat report
    grep 'out-of-bounds: wrong.f90:7' report
    grep "'a(:,1:7)'.* mapped at .*wrong.f90:4" report
    grep 'stale-data: wrong.f90:4' report
    region right.f90 '!$omp target teams distribute parallel do' 'do i = 1, 8' 'a(i, 1) = 2' 'end do'
    heddle fortran right.f90 -o right
    heddle profile ./right 2>&1 | grep 'right.f90:4'
    heddle explain ./right 2>&1 | grep 'right.f90:4'
    heddle precompile right
    HEDDLE_CACHE_DIR=$PWD/empty ./right
    [[ -z $(find empty -name '*.so') ]]
}

"test_$2"
