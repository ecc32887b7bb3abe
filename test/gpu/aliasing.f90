! What Fortran promises reaches LLVM: each kernel knows the value that it has just stored.
! RUN: ferry flang -fopenmp -O2 --offload-arch=sm_90 --offload-device-only -module-dir %t.modules -S -emit-llvm %s -o - \
! RUN:   | FileCheck %s --implicit-check-not='load float'

! CHECK: store float 1.1{{0*}}e+01
subroutine assumed_shape(a, b, c)
  real :: a(:), b(:), c(:)
  !$omp target
  a(1) = 1
  b(1) = 2
  c(1) = a(1) + 10
  !$omp end target
end subroutine

! CHECK: store float 2.1{{0*}}e+01
subroutine components(s)
  type state
    real, allocatable :: u(:), v(:), w(:)
  end type
  type(state) :: s
  !$omp target
  s%u(1) = 1
  s%v(1) = 2
  s%w(1) = s%u(1) + 20
  !$omp end target
end subroutine

! It promises nothing about pointers.
! CHECK: load float
subroutine pointers(s)
  type views
    real, pointer :: u(:), v(:), w(:)
  end type
  type(views) :: s
  !$omp target map(s%u, s%v, s%w)
  s%u(1) = 1
  s%v(1) = 2
  s%w(1) = s%u(1) + 30
  !$omp end target
end subroutine
