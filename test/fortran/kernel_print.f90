! List-directed output of a kernel reaches standard output: the kernel itself prints the verdict.
program kernel_print
  implicit none
  integer :: code(2)
  code = [3, 4]
  !$omp target map(to: code)
  print *, code(1), 0.5
  if (code(1) + code(2) == 7) print *, 'PASS'
  !$omp end target
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
