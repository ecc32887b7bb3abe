! Tasks within a kernel, which a GPU runs at once, and the routines that tell a thread where it is.
program kernel_tasks
  use omp_lib
  implicit none
  integer :: a(40), i, k, facts(9)
  integer(omp_lock_kind) :: lock
  real(8) :: seconds
  a = 0
  !$omp target map(tofrom: a)
  !$omp parallel num_threads(3) private(k)
  !$omp single
  do k = 1, 10
    !$omp task firstprivate(k) shared(a) depend(inout: a)
    a(k + 1) = a(k) + k
    !$omp end task
  end do
  !$omp taskwait
  !$omp taskgroup
  !$omp task shared(a)
  a(12) = a(11)
  !$omp end task
  !$omp end taskgroup
  !$omp taskloop shared(a)
  do i = 13, 40
    a(i) = i
  end do
  !$omp end single
  !$omp end parallel
  !$omp end target
  if (any(a /= [(k*(k - 1)/2, k = 1, 11), 55, (k, k = 13, 40)])) error stop 1

  !$omp target map(from: facts, seconds) map(alloc: lock)
  seconds = omp_get_wtime()
  facts(1) = omp_get_level()
  call omp_init_lock(lock)
  call omp_set_num_threads(2)
  !$omp parallel
  if (omp_get_thread_num() == 1) then
    facts(2) = omp_get_num_threads()
    facts(3) = merge(1, 0, omp_in_parallel())
    call omp_set_lock(lock)
    !$omp parallel num_threads(1)
    facts(4:7) = [omp_get_level(), omp_get_active_level(), omp_get_ancestor_thread_num(1), omp_get_team_size(1)]
    !$omp end parallel
  end if
  !$omp barrier
  if (omp_get_thread_num() == 0) facts(8) = merge(1, 0, omp_test_lock(lock))
  !$omp barrier
  if (omp_get_thread_num() == 1) call omp_unset_lock(lock)
  !$omp end parallel
  facts(9) = omp_get_num_threads()
  seconds = omp_get_wtime() - seconds
  !$omp end target
  if (any(facts /= [0, 2, 1, 2, 1, 1, 2, 0, 1])) error stop 2
  if (.not. (seconds > 0 .and. seconds < 60)) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
