! A record keeps its alignment on the device when only one of its members is mapped.
program member_alignment
  implicit none
  type cell
    integer :: k, v(7)
    real(8) :: d
  end type
  type(cell) :: r
  integer(8) :: at
  r%v = 0
  !$omp target map(tofrom: r%v) map(from: at)
  r%v(2) = 1
  at = loc(r)
  !$omp end target
  if (r%v(2) /= 1) error stop 1
  if (mod(at, 8_8) /= 0) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
