! Rows, faces and inner blocks of fixed, automatic and component arrays, also deferred.
program update_shapes
  implicit none
  type :: grid
    integer :: pad, g(3,4)
    integer, allocatable :: h(:,:)
  end type
  integer :: c(4,3,5), want(4,3,5)
  type(grid) :: s
  c = 1; allocate(s%h(0:2,3), source=1); s%g = 1
  !$omp target data map(to: c, s%g, s%h)
  c = 0; want = 0; s%g = 0; s%h = 0
  !$omp target update from(c(2,:,:))
  want(2,:,:) = 1
  !$omp target update from(c(:,3,2:4)) nowait
  want(:,3,2:4) = 1
  !$omp target update from(c(3:4,1:2,5), s%g(2,2:3), s%h(1,:))
  want(3:4,1:2,5) = 1
  !$omp taskwait
  if (any(c /= want)) error stop 1
  if (sum(s%g) /= 2 .or. any(s%g(2,2:3) /= 1)) error stop 2
  if (sum(s%h) /= 3 .or. any(s%h(1,:) /= 1)) error stop 3
  call automatic(4, 3, c)
  !$omp end target data
  print '(a)', 'PASS'
contains
  subroutine automatic(n, m, x)
    integer :: n, m, x(n,m,*)
    x(:,:,1:5) = 0
    !$omp target update from(x(n,2,2:4))
    !$omp target update from(x(1,1:m,5:5))
    if (sum(x(:,:,1:5)) /= 6 .or. any(x(n,2,2:4) /= 1) .or. any(x(1,:,5) /= 1)) error stop 4
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
