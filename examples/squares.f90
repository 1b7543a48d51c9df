program squares
  integer(8) :: i, total
  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, 100000
    total = total + i*i
  end do
  print '(i0)', total
end program
