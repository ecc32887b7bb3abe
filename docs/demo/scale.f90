subroutine scale(a, b, s)
  implicit none
  real :: a(:), b(:), s
  integer :: i
  !$omp target teams distribute parallel do map(tofrom: a, b)
  do i = 1, size(a)
    a(i) = s*b(i)
  end do
end subroutine
