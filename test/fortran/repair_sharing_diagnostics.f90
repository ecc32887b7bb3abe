! What cannot be mended about tasks and reductions is reported once, at the construct.
! RUN: not ferry flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -c %s -o %t.o 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=cannot
subroutine tasks(a, b)
  integer :: a(4), b(4)
  !$omp target parallel
  ! CHECK: diagnostics.f90:[[#@LINE+1]]:9: warning: this task may change only its own copy of 'a', {{.*}} write shared(a)
  !$omp task
  a(1) = b(1)
  !$omp end task
  !$omp task shared(a)
  a(2) = 1
  !$omp end task
  !$omp end target parallel

  !$omp target
  !$omp parallel
  !$omp task firstprivate(a)
  a(1) = 1
  !$omp end task
  !$omp end parallel
  !$omp end target
end subroutine

subroutine reductions(a, assumed)
  integer :: a(4), assumed(*), i
  !$omp declare reduction(plus: integer: omp_out = omp_out + omp_in) initializer(omp_priv = 0)
  ! CHECK: diagnostics.f90:[[#@LINE+1]]:9: error: cannot reduce 'a': its parts have different operators
  !$omp target teams distribute parallel do reduction(+: a(1)) reduction(max: a(2))
  do i = 1, 4
    a(1) = a(1) + i; a(2) = max(a(2), i)
  end do
  ! CHECK: diagnostics.f90:[[#@LINE+1]]:9: error: cannot reduce 'assumed': flang reduces the whole array, whose size is assumed
  !$omp target parallel do reduction(+: assumed(1:2))
  do i = 1, 4
    assumed(1) = assumed(1) + i
  end do
  ! CHECK: diagnostics.f90:[[#@LINE+1]]:9: error: cannot reduce 'a': flang cannot apply a declared reduction to an array
  !$omp target parallel do reduction(plus: a)
  do i = 1, 4
    a(1) = a(1) + i
  end do
end subroutine
