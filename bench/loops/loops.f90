! Loops as Fortran applications write them. Each prints its name, its best microseconds and a digest of its result. The
! arguments choose among them. race.py makes the host's version, in which they are plain `parallel do` loops.
module loops
  implicit none
  integer, parameter :: dp = kind(1d0)
  type grid
    integer :: nx, ny, nz
    real(dp), allocatable :: density(:, :, :), pressure(:, :, :)
  end type
  type particle
    real(dp) :: x(3), v(3)
  end type
  real(dp), allocatable :: old(:, :, :), new(:, :, :)
contains
  subroutine explicit_shape(a, b, n)
    integer :: n, i, j
    real(dp) :: a(n, n), b(n, n)
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        a(i, j) = (b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))/4
      end do
    end do
  end subroutine

  subroutine assumed_shape(a, b)
    real(dp) :: a(:, :), b(:, :)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, size(a, 2) - 1
      do i = 2, size(a, 1) - 1
        a(i, j) = (b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))/4
      end do
    end do
  end subroutine

  subroutine residual(a, b, most)
    real(dp) :: a(:, :), b(:, :), most
    integer :: i, j
    most = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: most)
    do j = 2, size(a, 2) - 1
      do i = 2, size(a, 1) - 1
        a(i, j) = (b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))/4
        most = max(most, abs(a(i, j) - b(i, j)))
      end do
    end do
  end subroutine

  subroutine in_module(n)
    integer :: n, i, j, k
    !$omp target teams distribute parallel do collapse(3)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          new(i, j, k) = old(i - 1, j, k) + old(i + 1, j, k) + old(i, j - 1, k) + old(i, j + 1, k) + &
                         old(i, j, k - 1) + old(i, j, k + 1) - 6*old(i, j, k)
        end do
      end do
    end do
  end subroutine

  subroutine components(g)
    type(grid) :: g
    integer :: i, j, k
    !$omp target teams distribute parallel do collapse(3)
    do k = 1, g%nz
      do j = 1, g%ny
        do i = 1, g%nx
          g%pressure(i, j, k) = 0.4_dp*g%density(i, j, k)**2 + sqrt(g%density(i, j, k))
        end do
      end do
    end do
  end subroutine

  subroutine pointers(a, b)
    real(dp), pointer :: a(:, :), b(:, :)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        a(i, j) = 2*b(i, j) + 1
      end do
    end do
  end subroutine

  ! Each thread solves a tridiagonal system along a column of the atmosphere.
  subroutine columns(a, b)
    real(dp) :: a(:, :), b(:, :), factor(64), pivot
    integer :: i, k
    !$omp target teams distribute parallel do private(factor, pivot, k)
    do i = 1, size(a, 1)
      factor(1) = 0.25_dp
      a(i, 1) = b(i, 1)/4
      do k = 2, 64
        pivot = 1/(4 + b(i, k) - factor(k - 1))
        factor(k) = pivot
        a(i, k) = (b(i, k) - a(i, k - 1))*pivot
      end do
      do k = 63, 1, -1
        a(i, k) = a(i, k) - factor(k)*a(i, k + 1)
      end do
    end do
  end subroutine

  subroutine sections(a, b)
    real(dp) :: a(:, :), b(:, :)
    integer :: j
    !$omp target teams distribute parallel do
    do j = 1, size(a, 2)
      a(:, j) = b(:, j)/sum(b(:, j))
    end do
  end subroutine

  subroutine structures(p, a)
    type(particle) :: p(:)
    real(dp) :: a(size(p))
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(p)
      a(i) = dot_product(p(i)%x + 0.1_dp*p(i)%v, p(i)%v)
    end do
  end subroutine

  subroutine saturation(a, b)
    real(dp) :: a(:, :), b(:, :), celsius
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2) private(celsius)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        celsius = 60*b(i, j) - 30
        if (celsius > 0) then
          a(i, j) = 611*exp(17.6_dp*celsius/(celsius + 243))
        else
          a(i, j) = 611*exp(22.5_dp*celsius/(celsius + 273))
        end if
      end do
    end do
  end subroutine
end module

program race
  use loops
  implicit none
  character(*), parameter :: names(*) = [character(14) :: 'explicit_shape', 'assumed_shape', 'residual', 'in_module', &
                                         'components', 'pointers', 'columns', 'sections', 'structures', 'saturation']
  ! Variables, since applications learn their sizes at run time.
  integer, volatile :: square = 1000, cube = 100
  real(dp), pointer :: a(:, :), b(:, :)
  type(particle), allocatable :: p(:)
  type(grid) :: g
  real(dp) :: most
  integer :: n, m, i

  n = square
  m = cube
  allocate (a(n, n), b(n, n), p(n*n/4), old(0:m + 1, 0:m + 1, 0:m + 1), new(m, m, m))
  b = reshape(numbers(size(b)), shape(b))
  old = reshape(numbers(size(old)), shape(old))
  g = grid(m, m, m, old(1:m, 1:m, 1:m), old(1:m, 1:m, 1:m))
  do i = 1, size(p)
    p(i) = particle(b(1:3, mod(i, n) + 1), b(4:6, mod(i, n) + 1))
  end do
  do i = 1, size(names)
    if (is_chosen(names(i))) call measure(trim(names(i)))
  end do
contains
  function numbers(count)
    integer :: count, k
    real(dp), allocatable :: numbers(:)
    allocate (numbers(count))
    do k = 1, count
      numbers(k) = (1 + mod(int(k, 8)*k*7919, 1009_8))/1010.0_dp
    end do
  end function

  logical function is_chosen(name)
    character(*) :: name
    character(len(names)) :: argument
    integer :: k
    is_chosen = command_argument_count() == 0
    do k = 1, command_argument_count()
      call get_command_argument(k, argument)
      is_chosen = is_chosen .or. argument == name
    end do
  end function

  subroutine run(name)
    character(*) :: name
    select case (name)
    case ('explicit_shape'); call explicit_shape(a, b, n)
    case ('assumed_shape'); call assumed_shape(a, b)
    case ('residual'); call residual(a, b, most)
    case ('in_module'); call in_module(m)
    case ('components'); call components(g)
    case ('pointers'); call pointers(a, b)
    case ('columns'); call columns(a, b)
    case ('sections'); call sections(a, b)
    case ('structures'); call structures(p, a)
    case ('saturation'); call saturation(a, b)
    end select
  end subroutine

  subroutine measure(name)
    character(*) :: name
    integer(8) :: start, finish, rate, best, total
    a = 0
    new = 0
    g%pressure = 0
    most = 0
    best = huge(best)
    total = 0
    call system_clock(count_rate=rate)
    !$omp target data map(a, b, p, old, new, g, g%density, g%pressure)
    do while (total < rate/2)
      call system_clock(start)
      call run(name)
      call system_clock(finish)
      best = min(best, finish - start)
      total = total + finish - start
    end do
    !$omp end target data
    print '(a, f12.1, es24.15)', name, 1d6*best/rate, sum(a) + sum(abs(new)) + sum(g%pressure) + most
  end subroutine
end program
