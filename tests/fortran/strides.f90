! Kernels expect the first dimension of an array to be contiguous. Here it also is not.
module strided
  implicit none
contains
  subroutine by_lanes(a, b)
    real(8) :: a(:, :), b(:, :)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, size(a, 2)
      do i = 2, size(a, 1)
        a(i, j) = a(i, j) + b(i - 1, j)
      end do
    end do
  end subroutine

  subroutine in_order(a, b)
    real(8) :: a(:, :), b(:, :)
    integer :: i, j
    !$omp target teams distribute private(i)
    do j = 1, size(a, 2)
      do i = 2, size(a, 1)
        a(i, j) = a(i, j) + b(i - 1, j)
      end do
    end do
  end subroutine

  real(8) function total(part)
    !$omp declare target
    real(8) :: part(:)
    total = sum(part)
  end function

  ! Each thread has a stride of its own.
  subroutine by_threads(b, sums)
    real(8) :: b(:, :), sums(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(sums)
      sums(i) = total(b(::1 + mod(i, 3), i))
    end do
  end subroutine
end module

program strides
  use strided
  implicit none
  integer, parameter :: rows = 300, columns = 40
  real(8) :: a(rows, columns), b(rows, columns), wanted(rows, columns), sums(columns)
  integer :: i, step, other

  b = reshape([(mod(i*i, 97), i=1, size(b))], shape(b))
  do step = 1, 2
    do other = 1, 2
      a = 1
      wanted = a
      wanted(1 + step:100*step:step, :) = 1 + 2*b(1:99*other:other, :)
      !$omp target data map(a, b)
      call by_lanes(a(1:100*step:step, :), b(1:100*other:other, :))
      call in_order(a(1:100*step:step, :), b(1:100*other:other, :))
      !$omp end target data
      if (any(a /= wanted)) error stop 'a stride was taken for another'
    end do
  end do
  call by_threads(b, sums)
  if (any(sums /= [(sum(b(::1 + mod(i, 3), i)), i=1, columns)])) error stop 'a thread took the stride of another'
end program
