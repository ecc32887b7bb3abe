! Halo exchange: target update of a row and of an inner block of a resident 2-D allocatable (both non-contiguous).
program update_halo_rows
  implicit none
  integer, allocatable :: u(:,:), want(:,:)
  integer :: i, j
  allocate(u(0:5,0:4), want(0:5,0:4))
  u = -1; want = -1
  !$omp target enter data map(alloc: u)
  !$omp target
  do j = 0, 4
    do i = 0, 5
      u(i,j) = 10*i + j
    end do
  end do
  !$omp end target
  !$omp target update from(u(1:1,:))
  want(1,:) = [(10 + j, j = 0, 4)]
  if (any(u /= want)) error stop 1
  !$omp target update from(u(3:4,1:2))
  want(3:4,1:2) = reshape([31, 41, 32, 42], [2, 2])
  if (any(u /= want)) error stop 2
  !$omp target exit data map(delete: u)
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
