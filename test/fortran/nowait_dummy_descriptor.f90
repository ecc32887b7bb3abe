! A deferred kernel on an assumed-shape dummy runs after its routine has returned and the stack has been reused.
program nowait_dummy_descriptor
  implicit none
  integer :: a(8), gate, k
  a = 1
  !$omp target nowait depend(out: gate)
  call pause_briefly
  !$omp end target
  do k = 1, 2
    call add(a(4*k - 3:4*k), k, gate)
    call scribble
  end do
  !$omp taskwait
  if (any(a /= [2, 2, 2, 2, 3, 3, 3, 3])) error stop 1
  print '(a)', 'PASS'
contains
  subroutine add(x, n, gate)
    integer :: x(:), n, gate, i
    !$omp target nowait depend(inout: gate)
    do i = 1, size(x)
      x(i) = x(i) + n
    end do
    !$omp end target
  end subroutine
  subroutine scribble
    integer, volatile :: junk(2000)
    junk = -1
  end subroutine
  subroutine pause_briefly
    !$omp declare target
    integer, volatile :: i
    do i = 1, 30000000
    end do
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
