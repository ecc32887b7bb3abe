! On the CPU device, a kernel that has a descriptor by value gets a version for
! contiguous arrays, also for a pointer. Strided ones take the other version.
! RUN: ferry --optimize flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -module-dir %t.modules \
! RUN:   --offload-device-only -S -emit-llvm %s -o - | FileCheck %s
! RUN: ferry --optimize flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -module-dir %t.modules -O2 %s -o %t
! RUN: %run %t | grep -x PASS
module loops
contains
  ! CHECK-LABEL: define weak_odr {{.*}}Pshaped_l
  ! CHECK: label %contiguous, label %strided
  subroutine shaped(a)
    integer :: a(:), i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = a(i) + 1
    end do
  end subroutine

  ! CHECK-LABEL: define weak_odr {{.*}}Ppointed_l
  ! CHECK: label %contiguous, label %strided
  subroutine pointed(p)
    integer, pointer, intent(in) :: p(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(p)
      p(i) = p(i) + 10
    end do
  end subroutine
end module

program contiguous
  use loops
  integer, target :: a(4) = 0
  call shaped(a)
  call shaped(a(1::2))
  call pointed(a)
  call pointed(a(2::2))
  if (all(a == [12, 21, 12, 21])) print '(a)', 'PASS'
end program
