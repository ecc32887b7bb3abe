! The teams of a launch, where the program does not name a number.
! RUN: ferry --simulate flang -fopenmp -O2 --offload-arch=sm_90 %s -o %t
! RUN: %run env LIBOMPTARGET_INFO=16 %t 2>&1 | FileCheck %s
program grids
  implicit none
  integer(1), allocatable :: marks(:)
  integer :: bins(4), i, n
  n = 4096*64
  allocate (marks(n), source=0_1)

  ! A long loop has two iterations for each thread.
  ! CHECK: Launching kernel {{.*}} with [4096,1,1] blocks and [32,1,1] threads
  !$omp target teams distribute parallel do thread_limit(32)
  do i = 1, n
    marks(i) = marks(i) + 1_1
  end do

  ! The runtime gives a short one small teams, which the kernel must not take for full ones.
  ! CHECK: Launching kernel {{.*}} with [4,1,1] blocks and [32,1,1] threads
  !$omp target teams distribute parallel do
  do i = 1, 100
    marks(i) = marks(i) + 1_1
  end do
  if (any(marks(:100) /= 2) .or. any(marks(101:) /= 1)) error stop 1

  ! CHECK: Launching kernel {{.*}} with [1024,1,1] blocks and [4,1,1] threads in SPMD
  bins = 0
  !$omp target teams distribute parallel do reduction(+: bins) thread_limit(4)
  do i = 1, n
    bins(mod(i, 4) + 1) = bins(mod(i, 4) + 1) + 1
  end do
  if (any(bins /= n/4)) error stop 2
  ! CHECK: PASS
  print '(a)', 'PASS'
end program
