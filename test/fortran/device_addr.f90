! use_device_addr hands a resident array to a routine that uses has_device_addr; the host copy waits for the region's end.
program device_addr
  implicit none
  integer, target :: a(8)
  integer :: i
  a = [(i, i = 1, 8)]
  !$omp target data map(tofrom: a)
  !$omp target data use_device_addr(a)
  call triple(a)
  !$omp end target data
  if (any(a /= [(i, i = 1, 8)])) error stop 1
  !$omp end target data
  if (any(a /= [(3*i, i = 1, 8)])) error stop 2
  print '(a)', 'PASS'
contains
  subroutine triple(d)
    integer :: d(8), k
    !$omp target has_device_addr(d)
    do k = 1, 8
      d(k) = 3*d(k)
    end do
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
