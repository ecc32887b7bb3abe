! A launch on resident arrays costs no copy, and data that is only read goes to
! the device and does not come back. The host's arrays are overwritten, so a
! descriptor that pointed at them would give a wrong result.
! The 48 bytes are what libomptarget tells a GPU about itself.
! RUN: %same-result
! RUN: env LIBOMPTARGET_INFO=32 %run %t 2>&1 | grep -v Size=48, | FileCheck %s --implicit-check-not=Copying
module kernels
contains
  subroutine add(a, b, c)
    integer :: a(:), b(:), c(:), i
    ! REMARK: remark: the descriptor of 'a' is passed by value
    ! REMARK: remark: the descriptor of 'b' is passed by value
    ! REMARK: remark: the descriptor of 'c' is passed by value
    ! REMARK: remark: 'a' keeps its copy back: the kernel may write it
    ! REMARK: remark: 'b' is not copied back: the kernel never writes it
    ! REMARK: remark: 'c' is not copied back: the kernel never writes it
    !$omp target teams distribute parallel do
    do i = 1, 100
      a(i) = b(i) + c(i)
    end do
  end subroutine
end module

program copies
  use kernels
  integer :: a(100), b(100), c(100)
  b = 1
  c = 2
  ! CHECK-COUNT-2: Copying data from host to device, {{.*}} Size=400
  !$omp target data map(to: b, c) map(from: a)
  b = -1
  c = -1
  call add(a, b, c)
  ! CHECK: Copying data from device to host, {{.*}} Size=400
  !$omp end target data
  if (any(a /= 3)) error stop 1

  ! CHECK-COUNT-3: Copying data from host to device, {{.*}} Size=400
  ! CHECK: Copying data from device to host, {{.*}} Size=400
  call add(a, b, c)
  if (any(a /= -2)) error stop 2
  print '(a)', 'PASS'
end program
