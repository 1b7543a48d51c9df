! Sections, updates and the implicit rules.
program mapping
  implicit none
  type grid
    integer :: edge(4, 5)
    integer, allocatable :: cells(:, :)
  end type
  integer, allocatable :: cube(:, :, :)
  allocate (cube(0:7, -2:4, 5))
  call column_of_allocatable()
  call columns_of_dummies(cube, cube, 8, 7)
  call scattered_updates()
  call ordered_updates()
  call character_variable()
contains
  subroutine column_of_allocatable()
    integer :: j, k
    cube = 1; j = 2; k = 3
    !$omp target map(tofrom: cube(2:5, j, k))
    cube(2:5, j, k) = 7
    !$omp end target
    call expect(all(cube(2:5, j, k) == 7) .and. count(cube /= 1) == 4, 'a column of an allocatable')
  end subroutine

  subroutine columns_of_dummies(assumed, explicit, rows, columns)
    integer :: rows, columns, assumed(:, :, :), explicit(rows, columns, *)
    assumed = 1
    !$omp target map(from: assumed(:, 3, 4))
    assumed(:, 3, 4) = 7
    !$omp end target
    call expect(all(assumed(:, 3, 4) == 7) .and. count(assumed /= 1) == rows, 'a column of assumed shape')
    !$omp target map(from: explicit(:, 2, 5))
    explicit(:, 2, 5) = 8
    !$omp end target
    call expect(all(explicit(:, 2, 5) == 8), 'a column of explicit shape')
  end subroutine

  subroutine scattered_updates()
    integer :: fixed(6, 5), expected(0:7, -2:4, 5), none
    type(grid) :: g
    allocate (g%cells(3, 4))
    cube = 1; fixed = 1; g%edge = 1; g%cells = 1; none = 0
    !$omp target enter data map(to: cube, fixed, g)
    cube = 0; fixed = 0; g%edge = 0; g%cells = 0; expected = 0
    !$omp target update from(cube(3, :, 2:3), fixed(2:3, 2:4)) if(none == 0)
    !$omp target update from(cube(:, 0:1, 4:5))
    !$omp target update from(cube(:, :, 1))
    !$omp target update from(g%cells(2, :))
    !$omp target update from(g%edge(4, 2:))
    !$omp target update from(fixed(6, :)) if(none == 1)
    expected(3, :, 2:3) = 1; expected(:, 0:1, 4:5) = 1; expected(:, :, 1) = 1
    call expect(all(cube == expected), 'planes of an allocatable')
    call expect(all(fixed(2:3, 2:4) == 1) .and. sum(fixed) == 6, 'a block of a matrix')
    call expect(all(g%cells(2, :) == 1) .and. sum(g%cells) == 4, 'a row of an allocatable component')
    call expect(all(g%edge(4, 2:) == 1) .and. sum(g%edge) == 4, 'a row of a component')
    fixed = 5
    !$omp target update to(fixed(1, :))
    !$omp target exit data map(from: fixed) map(release: cube, g)
    call expect(all(fixed(1, :) == 5) .and. all(fixed(2:, :) == 1), 'a row to the device')
  end subroutine

  subroutine ordered_updates()
    integer :: i, a(3, 1000)
    a = 0
    !$omp target data map(to: a)
    !$omp target teams distribute parallel do nowait depend(out: a)
    do i = 1, 1000
      a(:, i) = i
    end do
    !$omp target update from(a(2, :)) nowait depend(inout: a)
    !$omp taskwait
    !$omp end target data
    call expect(all(a(2, :) == [(i, i=1, 1000)]) .and. all(a(1::2, :) == 0), 'an update that depends on a region')
  end subroutine

  subroutine character_variable()
    character :: letter
    integer :: number
    letter = 'a'; number = 1
    !$omp target
    letter = 'b'; number = 2
    !$omp end target
    call expect(letter == 'b' .and. number == 1, 'a character is no scalar')
  end subroutine
end program
