! Loop constructs and their clauses, among them those for which flang's own code is wrong.
program loops
  use omp_lib
  implicit none
  integer, parameter :: n = 1000
  call chunks()
  call barrier_after_loop()
  call ordered_and_dynamic()
  call reductions()
  call array_reduction()
  call concurrent()
  call private_on_target()
  call variable_after_loop()
  call tasks()
contains
  subroutine chunks()
    integer :: i, thread(0:n - 1), team(0:n - 1)
    !$omp target parallel do num_threads(8) schedule(static, 4) map(from: thread)
    do i = 0, n - 1
      thread(i) = omp_get_thread_num()
    end do
    !$omp target teams distribute num_teams(3) dist_schedule(static, 64) map(from: team)
    do i = 0, n - 1
      team(i) = omp_get_team_num()
    end do
    call expect(all(thread == [(mod(i/4, 8), i=0, n - 1)]), 'the chunks of threads')
    call expect(all(team == [(mod(i/64, 3), i=0, n - 1)]), 'the chunks of teams')
  end subroutine

  subroutine barrier_after_loop()
    integer :: i, a(n), b(n)
    !$omp target parallel num_threads(96) map(from: a, b)
    !$omp do
    do i = 1, n
      a(i) = i
    end do
    !$omp do
    do i = n, 1, -1
      b(i) = a(n + 1 - i) + a(i)
    end do
    !$omp end target parallel
    call expect(all(b == n + 1), 'the barrier after a loop')
  end subroutine

  subroutine ordered_and_dynamic()
    integer :: i, next, order(100), visits(n)
    next = 0; visits = 0
    !$omp target parallel num_threads(64) map(tofrom: next, visits) map(from: order)
    !$omp do ordered
    do i = 1, 100
      !$omp ordered
      next = next + 1
      order(next) = i
      !$omp end ordered
    end do
    !$omp do schedule(dynamic, 7)
    do i = 1, n
      visits(i) = visits(i) + i
    end do
    !$omp end target parallel
    call expect(all(order == [(i, i=1, 100)]), 'ordered')
    call expect(all(visits == [(i, i=1, n)]), 'a dynamic schedule')
  end subroutine

  subroutine reductions()
    integer :: i, j, most
    integer(8) :: k, long
    real(8) :: total
    logical :: every
    complex(8) :: z
    total = 1; most = 0; every = .true.; z = 0; long = 0
    !$omp target teams distribute parallel do collapse(2) reduction(+: total, z) reduction(max: most) &
    !$omp& reduction(.and.: every)
    do j = 1, 30
      do i = 1, 50
        total = total + i*j
        z = z + cmplx(2*i, 0, 8)/cmplx(1, 1, 8)
        most = max(most, i - j)
        every = every .and. i /= 2*j + 17
      end do
    end do
    !$omp target teams distribute reduction(+: long)
    do k = 5000000000_8, 5000000099_8
      long = long + k
    end do
    call expect(total == 1 + 1275*465 .and. most == 49 .and. .not. every, 'scalar reductions')
    call expect(z == cmplx(38250, -38250, 8), 'a complex reduction')
    call expect(long == 500000004950_8, 'a reduction among teams')
  end subroutine

  subroutine array_reduction()
    integer :: i, counts(0:4)
    counts = 1
    !$omp target teams distribute parallel do reduction(+: counts)
    do i = 1, n
      counts(mod(i, 5)) = counts(mod(i, 5)) + 1
    end do
    call expect(all(counts == 1 + n/5), 'a reduction of an array')
  end subroutine

  subroutine concurrent()
    integer :: i, total, a(n)
    total = 5
    do concurrent(i=1:n)
      a(i) = i
    end do
    do concurrent(i=1:n) reduce(+:total)
      total = total + a(i)
    end do
    call expect(total == 5 + n*(n + 1)/2, 'do concurrent')
  end subroutine

  subroutine private_on_target()
    integer :: i, scale, offsets(3), a(n), scratch
    scale = 3; offsets = [10, 20, 30]; scratch = 7
    !$omp target teams distribute parallel do firstprivate(scale, offsets) map(from: a)
    do i = 1, n
      a(i) = scale*i + offsets(1 + mod(i, 3))
    end do
    call expect(all(a == [(3*i + 10 + 10*mod(i, 3), i=1, n)]), 'firstprivate')
    !$omp target private(scratch) firstprivate(offsets) map(from: a)
    scratch = 2
    offsets(1) = 0
    a(1) = scratch + sum(offsets)
    !$omp end target
    call expect(a(1) == 52 .and. scratch == 7 .and. offsets(1) == 10, 'private')
  end subroutine

  subroutine variable_after_loop()
    integer :: i, last, a(n)
    !$omp target map(from: last, a)
    !$omp loop bind(thread)
    do i = 1, n, 3
      a(i) = i
    end do
    last = i
    !$omp end target
    call expect(last == n + 3, 'the variable of a loop construct')
  end subroutine

  subroutine tasks()
    integer :: i, a(n), first, weight
    a = 0; weight = 1
    !$omp target map(tofrom: a) map(from: first)
    !$omp parallel num_threads(4)
    !$omp single
    !$omp task shared(first)
    first = 9
    !$omp end task
    !$omp taskloop grainsize(7) firstprivate(weight)
    do i = n, 1, -2
      a(i) = a(i) + i*weight
    end do
    !$omp end single
    !$omp end parallel
    !$omp end target
    call expect(first == 9 .and. all(a == [(merge(i, 0, mod(i, 2) == 0), i=1, n)]), 'tasks')
  end subroutine
end program
