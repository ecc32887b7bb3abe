! nowait enter data, update and exit data with run-time sizes, issued from a routine that returns before the taskwait.
program nowait_data_no_depend
  implicit none
  integer :: a(64), i
  a = 3
  call push(a, 64)
  !$omp taskwait
  !$omp target
  do i = 1, 64
    a(i) = a(i) + i
  end do
  !$omp end target
  if (any(a /= 3)) error stop 1
  !$omp target update from(a(1:8)) nowait
  !$omp taskwait
  if (a(8) /= 11 .or. a(9) /= 3) error stop 2
  !$omp target exit data map(from: a) nowait
  !$omp taskwait
  if (any(a /= [(3 + i, i = 1, 64)])) error stop 3
  print '(a)', 'PASS'
contains
  subroutine push(v, n)
    integer, intent(in) :: n
    integer :: v(n)
    !$omp target enter data map(to: v) nowait
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
