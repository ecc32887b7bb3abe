! Contiguous sections of rank-1/2/3 arrays with non-unit lower bounds: exactly the section travels.
program sections_lower_bounds
  implicit none
  integer :: v(-5:5), c(0:2,-1:2,3:6), cref(0:2,-1:2,3:6), i, j
  integer, allocatable :: m(:,:), mref(:,:)
  allocate(m(-1:2,10:14))
  v = [(i, i = -5, 5)]; m = -1; c = -2
  mref = m; cref = c
  do j = 12, 13
    do i = -1, 2
      mref(i,j) = i*j
    end do
  end do
  cref(:,0:1,5) = 8
  !$omp target map(to: v(-1:2)) map(from: m(:,12:13)) map(tofrom: c(:,0:1,5))
  do j = 12, 13
    do i = -1, 2
      m(i,j) = v(i)*j
    end do
  end do
  do j = 0, 1
    do i = 0, 2
      c(i,j,5) = c(i,j,5) + 10
    end do
  end do
  v(1) = 77
  !$omp end target
  if (any(m /= mref)) error stop 1
  if (any(c /= cref)) error stop 2
  if (v(1) /= 1) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
