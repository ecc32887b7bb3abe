! Jacobi sweeps on allocatables kept resident by a target data region; residual by max-reduction.
! The map(alloc:) work array and map(to:) source term must be untouched on the host.
program jacobi_data_region
  implicit none
  integer, parameter :: n = 18, m = 11, sweeps = 12
  real(8), allocatable :: u(:,:), w(:,:), f(:,:), ref(:,:), tmp(:,:)
  real(8) :: res, refres
  integer :: i, j, s
  allocate(u(0:n+1,0:m+1), w(0:n+1,0:m+1), f(n,m))
  u = 0; u(0,:) = 64; w = -1; f = 0.5d0
  ref = u; tmp = u
  do s = 1, sweeps
    tmp(1:n,1:m) = 0.25d0*(ref(0:n-1,1:m) + ref(2:n+1,1:m) + ref(1:n,0:m-1) + ref(1:n,2:m+1) + f)
    refres = maxval(abs(tmp - ref))
    ref = tmp
  end do
  !$omp target data map(tofrom: u) map(alloc: w) map(to: f)
  do s = 1, sweeps
    res = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: res)
    do j = 1, m
      do i = 1, n
        w(i,j) = 0.25d0*(u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1) + f(i,j))
        res = max(res, abs(w(i,j) - u(i,j)))
      end do
    end do
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, m
      do i = 1, n
        u(i,j) = w(i,j)
      end do
    end do
  end do
  if (any(u(1:n,1:m) /= 0)) error stop 1
  !$omp end target data
  if (maxval(abs(u - ref)) > 1d-12) error stop 2
  if (abs(res - refres) > 1d-12) error stop 3
  if (any(w /= -1)) error stop 4
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
