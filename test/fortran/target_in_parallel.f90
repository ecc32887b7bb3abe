! Host threads launch kernels concurrently, each on its own column and with its own private work array.
program target_in_parallel
  implicit none
  integer :: a(50,8), work(50), i, j
  ! The threads that run this league are among those of the parallel region.
  !$omp target teams distribute parallel do
  do i = 1, 50
    a(i,:) = 1
  end do
  !$omp parallel do num_threads(4) private(work, i)
  do j = 1, 8
    work = j
    !$omp target teams distribute parallel do map(tofrom: a(:,j)) map(to: work)
    do i = 1, 50
      a(i,j) = a(i,j) + i*work(i)
      work(i) = 0
    end do
    if (any(work /= j)) error stop 1
  end do
  do j = 1, 8
    if (any(a(:,j) /= [(1 + i*j, i = 1, 50)])) error stop 2
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
