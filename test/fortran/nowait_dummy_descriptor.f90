! A deferred kernel on an assumed-shape dummy runs after its routine has returned and the stack has been reused.
! One on a pointer sees the target that it had when the construct was met.
program nowait_dummy_descriptor
  implicit none
  integer :: a(8), gate, k
  a = 1
  call hold_gate
  do k = 1, 2
    call add(a(4*k - 3:4*k), k, gate)
    call scribble
  end do
  !$omp taskwait
  if (any(a /= [2, 2, 2, 2, 3, 3, 3, 3])) error stop 1
  call repoint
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
  subroutine repoint
    type view
      integer, pointer :: p(:)
    end type
    integer, target :: x(2, 4)
    integer, pointer :: old(:), new(:), spare(:)
    type(view) :: column
    x = 0
    call hold_gate
    do k = 1, 4
      column%p => x(:, k)
      !$omp target map(column%p) nowait depend(inout: gate)
      column%p(1) = k
      !$omp end target
    end do
    old => x(:, 1); new => x(:, 2)
    call hold_gate
    do while (k < 9)
      !$omp target nowait depend(inout: gate)
      new(2) = old(2) + 1
      !$omp end target
      spare => old; old => new; new => spare
      k = k + 1
    end do
    call hold_gate
    call through_local(x(:, 4))
    call scribble
    !$omp taskwait
    if (any(x /= reshape([1, 4, 2, 3, 3, 0, 4, 7], [2, 4]))) error stop 2
  end subroutine
  subroutine through_local(x)
    integer, target :: x(2)
    integer, pointer :: p(:)
    p => x
    !$omp target nowait depend(inout: gate)
    p(2) = 7
    !$omp end target
  end subroutine
  subroutine hold_gate
    !$omp target nowait depend(inout: gate)
    call pause_briefly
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
