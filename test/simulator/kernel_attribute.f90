! A function that a kernel calls once inherited its "kernel" attribute. LLVM then
! takes the two for separate launches, and drops what one stores for the other.
! The program passes as it is, and fails when the attribute is put back.
!
! RUN: %gpu-flang --offload-arch=sm_90 -c %s -o %t.o
! DEFINE: %{attribute} =
! DEFINE: %{build} = %S/Inputs/edit_device.sh %t.o sm_90 \
! DEFINE:   '/^define .*@_QFPdouble/s/\) #[0-9]+/& "%{attribute}"/' %t.edited.o 'default<O2>' && \
! DEFINE:   %gpu-flang --offload-arch=sm_90 %t.edited.o -o %t
! REDEFINE: %{attribute} = harmless
! RUN: %{build} && %run %t
! REDEFINE: %{attribute} = kernel
! RUN: %{build} && not %run %t 2>&1 | FileCheck %s
! CHECK: the argument never arrived
program kernel_attribute
  implicit none
  integer :: a(8), i, k
  !$omp target teams distribute private(k) map(from: a)
  do i = 1, 8
    k = i + 1
    call double(k, a(i))
  end do
  if (any(a /= [(2*i + 2, i = 1, 8)])) error stop 'the argument never arrived'
contains
  subroutine double(value, twice)
    !$omp declare target
    integer :: value, twice
    twice = 2*value
  end subroutine
end program
