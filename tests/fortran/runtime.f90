! Each routine runs on the host and on the device, so flang's own runtime is the oracle for ours.
module work
  implicit none
  type particle
    real(8) :: place(3)
    integer :: kind = 2
    character(3) :: tag(2) = 'abc'
    complex :: charge(0:1) = (5, 6)
  end type
contains
  subroutine arrays(i, n, results)
    !$omp declare target
    integer, intent(in) :: i, n
    real(8), intent(out) :: results(8)
    real(8), target :: automatic(n), table(3, n)
    real(8), allocatable :: grown(:)
    real(8), pointer :: part(:)
    type(particle) :: some(2), others(2)
    type(particle), allocatable :: fresh(:)
    integer :: k
    allocate (fresh(n))
    do k = 1, n
      automatic(k) = mod(i*k, 7) - 2
      table(:, k) = k
    end do
    automatic(2:) = automatic(:n - 1)
    grown = automatic(n:1:-2)
    grown = grown*2
    call double_all(table(2, :), n)
    part => table(2, :)
    some = particle([1, 2, i], i)
    others = some
    results = [sum(grown), real(size(grown), 8), maxval(automatic, mask=automatic < 3), sum(table), &
               product(automatic(1:3)), others(2)%place(3) + others(1)%kind + fresh(n)%kind + &
               aimag(fresh(2)%charge(1)) + iachar(fresh(2)%tag(2) (3:3)), &
               merge(1d0, 0d0, associated(part, table(2, :))), merge(1d0, 0d0, associated(part, table(1, :)))]
  end subroutine

  subroutine double_all(contiguous, n)
    !$omp declare target
    integer, intent(in) :: n
    real(8), intent(inout) :: contiguous(n)
    contiguous = 2*contiguous
  end subroutine

  subroutine numbers(i, results)
    !$omp declare target
    integer, intent(in) :: i
    real(8), intent(out) :: results(12)
    real(8) :: x
    complex(8) :: z
    character(5) :: word
    x = (i - 20)*0.37d0
    z = cmplx(x, 1.5d0, 8)
    word = 'ab'
    word(2:2) = achar(97 + mod(i, 3))
    results = [mod(x, 1.25d0), modulo(x, 1.25d0), fraction(x), real(exponent(x), 8), scale(x, 3), &
               spacing(x)*1d15, nearest(x, 1d0), norm2([x, 3d0, 4d0]), abs(z), aimag(exp(z)), real(1/z, 8), &
               merge(1d0, 0d0, word < 'ab')]
  end subroutine
end module

program runtime
  use work
  implicit none
  integer, parameter :: n = 70
  real(8) :: device(20, n), host(20, n)
  integer :: i
  !$omp target teams distribute parallel do map(from: device)
  do i = 1, n
    call arrays(i, 3 + mod(i, 9), device(1:8, i))
    call numbers(i, device(9:20, i))
  end do
  do i = 1, n
    call arrays(i, 3 + mod(i, 9), host(1:8, i))
    call numbers(i, host(9:20, i))
  end do
  call expect(all(device(1:8, :) == host(1:8, :)), 'arrays')
  call expect(all(abs(device(9:, :) - host(9:, :)) <= 1d-14*(1 + abs(host(9:, :)))), 'numbers')
end program
