! A record keeps its alignment when a section of one member is mapped, and in a data region.
program section_alignment
  implicit none
  type cell
    real(8) :: d
    integer :: k, v(7)
  end type
  type(cell) :: r
  integer(8) :: at(2)
  r%v = 0
  !$omp target map(tofrom: r%v(3:4)) map(from: at(1:1))
  r%v(3) = 1
  at(1) = loc(r)
  !$omp end target
  !$omp target data map(tofrom: r%v)
  !$omp target map(tofrom: r%v) map(from: at(2:2))
  r%v(7) = 1
  at(2) = loc(r)
  !$omp end target
  !$omp end target data
  if (sum(r%v) /= 2) error stop 1
  if (any(mod(at, 8_8) /= 0)) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
