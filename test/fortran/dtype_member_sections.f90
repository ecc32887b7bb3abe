! Sections of two fixed-size array components, listed out of declaration order, with different map types.
program dtype_member_sections
  implicit none
  type :: pair
    real(8) :: pad
    integer :: a(10)
    integer :: b(10)
  end type
  type(pair) :: p
  integer :: i
  p%pad = 1; p%a = [(i, i = 1, 10)]; p%b = -1
  !$omp target map(from: p%b(7:9)) map(to: p%a(3:5))
  do i = 3, 5
    p%b(i+4) = 10*p%a(i)
    p%a(i) = 0
  end do
  !$omp end target
  if (any(p%b /= [-1, -1, -1, -1, -1, -1, 30, 40, 50, -1])) error stop 1
  if (any(p%a /= [(i, i = 1, 10)]) .or. p%pad /= 1) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
