! A named common block in a map clause maps all of its members; a map(to:) block is not written back.
program common_block
  implicit none
  integer :: n, v, k, r
  common /inputs/ n, v
  common /outputs/ k, r
  n = 3; v = 4; k = 1; r = 0
  !$omp target map(to: /inputs/) map(tofrom: /outputs/)
  r = n*v + k
  k = n; v = 0
  !$omp end target
  if (r /= 13 .or. k /= 3) error stop 1
  if (v /= 4) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
