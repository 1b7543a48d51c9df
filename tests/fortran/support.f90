subroutine expect(holds, what)
  implicit none
  logical, intent(in) :: holds
  character(*), intent(in) :: what
  if (.not. holds) then
    print *, 'failed: ', what
    error stop 1
  end if
end subroutine
