! Allocatable and pointer scalars, and a pointer that is pointed elsewhere between kernels.
program scalars_heap
  implicit none
  integer, allocatable :: s
  real(8), pointer :: p, v(:)
  real(8), target :: x, y, w(6)
  integer :: k
  allocate(s); s = 3; x = 1; y = 2; w = 5
  do k = 1, 2
    if (k == 1) then
      p => x; v => w(1:2)
    else
      p => y; v(4:) => w(4:6)
    end if
    !$omp target map(tofrom: s, p, v)
    s = s + size(v); p = 10*p; v(ubound(v, 1)) = lbound(v, 1)
    !$omp end target
  end do
  if (s /= 8 .or. x /= 10 .or. y /= 20 .or. any(w /= [5, 1, 5, 5, 5, 4])) error stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
