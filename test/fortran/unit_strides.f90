! A kernel on assumed-shape arrays has a vectorised version for contiguous ones,
! and a simd loop does not test in each iteration whether to copy its index out.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
! RUN: %offload-flang -O2 --offload-device-only -S -emit-llvm %s -o - | FileCheck %s
module unit_strides
contains
  ! CHECK-LABEL: define {{.*}}Pscale_l
  ! CHECK: store <2 x double>
  subroutine scale(a, b)
    real(8) :: a(:), b(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = 2*b(i)
    end do
  end subroutine

  ! CHECK-LABEL: define {{.*}}Pdot_l
  ! CHECK-NOT: pred.store
  ! CHECK: fadd {{.*}}<2 x double>
  ! CHECK-NOT: pred.store
  real(8) function dot(a, b) result(total)
    real(8) :: a(:), b(:)
    integer :: i
    total = 0
    !$omp target teams distribute parallel do simd reduction(+: total)
    do i = 1, size(a)
      total = total + a(i)*b(i)
    end do
  end function
end module

program main
  use unit_strides
  real(8) :: a(40), b(40)
  integer :: i
  b = [(i, i=1, 40)]
  call scale(a, b)
  if (any(a /= 2*b) .or. dot(a, b) /= 2*sum(b*b)) error stop 1
  a = 0
  call scale(a(:20), b(::2))
  if (any(a(:20) /= 2*b(::2)) .or. any(a(21:) /= 0)) error stop 2
  if (dot(a(:20), b(::2)) /= 2*sum(b(::2)**2)) error stop 3
  print '(a)', 'PASS'
end program
