! RUN: ferry flang -fopenmp --offload-arch=sm_90 -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning
subroutine doubtful(a)
  integer :: a(10), x
  !$omp target
  !$omp parallel private(x)
  ! CHECK: lost_single.f90:[[#@LINE+1]]:9: warning: flang leaves a single construct with copyprivate out
  !$omp single
  x = 1
  !$omp end single copyprivate(x)
  a(1) = x
  !$omp end parallel
  !$omp end target
end subroutine
