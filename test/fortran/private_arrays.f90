! firstprivate and private arrays on a parallel loop inside a target region leave the mapped originals alone.
program private_arrays
  implicit none
  integer :: coef(4), scratch(4), r(6), i, k
  coef = [1, 2, 3, 4]; scratch = -1
  !$omp target map(from: r) map(to: coef) map(tofrom: scratch)
  !$omp parallel do num_threads(2) firstprivate(coef) private(scratch, k)
  do i = 1, 6
    do k = 1, 4
      scratch(k) = i*coef(k)
    end do
    r(i) = scratch(1) + scratch(4)
    coef(2) = 0
  end do
  r(1) = r(1) + 100*coef(2)
  coef(3) = 0
  !$omp end target
  if (any(r /= [205, 10, 15, 20, 25, 30])) error stop 1
  if (any(coef /= [1, 2, 3, 4]) .or. any(scratch /= -1)) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
