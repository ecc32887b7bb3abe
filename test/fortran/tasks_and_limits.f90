! Launches from tasks and sections, depend without nowait, and a target's thread_limit inherited by its teams.
program tasks_and_limits
  use omp_lib
  implicit none
  integer :: a(4), k, limit, threads, outer
  a = 0
  !$omp parallel num_threads(2)
  !$omp single
  do k = 1, 4
    !$omp task firstprivate(k) shared(a) depend(inout: a)
    !$omp target map(tofrom: a(k:k))
    a(k) = k
    !$omp end target
    !$omp end task
  end do
  !$omp target depend(inout: a)
  a(1) = sum(a)
  !$omp end target
  !$omp target update to(a) depend(in: a) if(.false.)
  !$omp end single
  !$omp sections
  !$omp section
  !$omp target map(tofrom: a(2:2))
  a(2) = 20
  !$omp end target
  !$omp section
  !$omp target map(tofrom: a(3:3)) nowait
  a(3) = 30
  !$omp end target
  !$omp end sections
  !$omp end parallel
  if (any(a /= [10, 20, 30, 4])) error stop 1
  limit = 1
  !$omp target thread_limit(limit) map(from: threads)
  !$omp teams num_teams(1)
  !$omp parallel num_threads(4)
  threads = omp_get_num_threads()
  !$omp end parallel
  !$omp end teams
  !$omp end target
  if (threads /= 1) error stop 2
  !$omp target thread_limit(limit) map(from: threads) nowait
  !$omp parallel num_threads(4)
  threads = omp_get_num_threads()
  !$omp end parallel
  !$omp end target
  !$omp taskwait
  !$omp parallel num_threads(3)
  outer = omp_get_num_threads()
  !$omp end parallel
  if (threads /= 1 .or. outer /= 3) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
