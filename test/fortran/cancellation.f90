! On libomp, a kernel's loops and parallel regions can be cancelled.
program cancellation
  use omp_lib
  implicit none
  integer :: late, after, i
  late = 0; after = 0
  !$omp target parallel num_threads(3) map(tofrom: late, after)
  !$omp do
  do i = 1, 30
    !$omp cancel do
    late = 1
  end do
  !$omp atomic
  after = after + 1
  !$omp end target parallel
  if (late /= 0 .or. after /= 3) error stop 1
  !$omp target parallel num_threads(3) map(tofrom: late)
  !$omp cancel parallel if(omp_get_thread_num() == 1)
  !$omp barrier
  late = 1
  !$omp barrier
  !$omp end target parallel
  if (late /= 0) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %offload-flang -O2 %s -o %t
! RUN: env OMP_CANCELLATION=true %run %t | grep -x PASS
! RUN: not %run %t
