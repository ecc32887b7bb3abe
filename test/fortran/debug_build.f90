! Debug info with optimisation: automatic array, declare target call, reduction and a deferred kernel.
module dbg_mod
  implicit none
contains
  pure real(8) function sq(x)
    !$omp declare target
    real(8), intent(in) :: x
    sq = x*x
  end function
  subroutine norm(n, s)
    integer, intent(in) :: n
    real(8), intent(out) :: s
    real(8) :: v(n)
    integer :: i
    v = -1; s = 0
    !$omp target data map(alloc: v)
    !$omp target nowait
    do i = 1, n
      v(i) = i
    end do
    !$omp end target
    !$omp taskwait
    !$omp target teams distribute parallel do reduction(+: s)
    do i = 1, n
      s = s + sq(v(i))
    end do
    !$omp end target data
    if (any(v /= -1)) error stop 1
  end subroutine
end module
program debug_build
  use dbg_mod
  implicit none
  real(8) :: s
  call norm(10, s)
  if (s /= 385) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
