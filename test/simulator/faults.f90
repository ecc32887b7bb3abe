! The faults that kernels once had, put back by editing the device IR. The
! program passes as it is, and fails with each edit.
!
! DEFINE: %{arch} = sm_90
! DEFINE: %{edit} = %S/Inputs/edit_device.sh %t.o %{arch}
! DEFINE: %{link} = %gpu-flang --offload-arch=%{arch} -O0
! DEFINE: %{fails} = %t.bad.o && %{link} %t.bad.o -o %t && not %run %t 2>&1 | FileCheck %s
! RUN: %{link} -g -c %s -o %t.o && %{link} %t.o -o %t && %run %t
!
! SPMD mode for a kernel with a serial statement.
! RUN: %{edit} '/_l[0-9]+_kernel_environment =/s/\{ i8 1, i8 1, i8 1,/{ i8 0, i8 1, i8 2,/' %{fails} --check-prefix=SERIAL
! SERIAL: the serial statement ran more than once
!
! No barrier after a worksharing loop.
! RUN: %{edit} '/call void @__kmpc_barrier/d' %{fails} --check-prefix=BARRIER
! BARRIER: the second loop overtook the first
!
! The first thread's variable stays on its stack.
! RUN: %{edit} 's/addrspacecast \(ptr addrspace\(3\) @ferry.local to ptr\)/%own/; s/^entry:/& %own = alloca i32/' %{fails} --check-prefix=STACK
! STACK: error: kernel {{.*}} on another thread's stack
!
! The chunk of dist_schedule is lost.
! RUN: %{edit} '/ = (mul|add) /s/, 13\b/, 26/' %{fails} --check-prefix=CHUNK
! CHUNK: the chunks went to other teams
!
! A record's member lies four bytes off.
! RUN: %{edit} 's/(store double 2.50*e\+00, ptr) (%[0-9]+)/%off = getelementptr i8, ptr \2, i64 4\n\1 %off/' %{fails} --check-prefix=ALIGN
! ALIGN: faults.f90:{{[0-9]+}}: error: kernel {{.*}} misaligned write of 8 bytes
!
! An AMD kernel has no parameter for the last argument that the host passes.
! REDEFINE: %{arch} = gfx90a
! RUN: %{link} -c %s -o %t.o && %{link} %t.o -o %t && %run %t
! RUN: %{edit} '/amdgpu_kernel.*, ptr %4\)/{s/, ptr %4\)/)/; n; s/$/\n%4 = bitcast ptr %3 to ptr/}' %{fails} --check-prefix=AMD
! AMD: the kernel reads its implicit arguments after {{[0-9]+}} bytes of parameters, but the host passes
program faults
  use omp_lib, only: omp_get_team_num
  implicit none
  integer :: a(256), b(256), team(52), runs, i
  type record
    integer :: tag
    real(8) :: x(2)
  end type
  type(record) :: r

  runs = 0
  !$omp target map(tofrom: runs) map(from: a, b)
  block
    integer :: scale
    !$omp atomic
    runs = runs + 1
    scale = 2
    !$omp parallel num_threads(64)
    !$omp do
    do i = 1, 256
      a(i) = scale*i
    end do
    !$omp do
    do i = 1, 256
      b(i) = a(257 - i)
    end do
    !$omp end parallel
  end block
  !$omp end target
  if (runs /= 1) error stop 'the serial statement ran more than once'
  if (any(b /= [(2*(257 - i), i=1, 256)])) error stop 'the second loop overtook the first'

  !$omp target teams distribute num_teams(2) dist_schedule(static, 13) map(from: team)
  do i = 1, 52
    team(i) = omp_get_team_num()
  end do
  if (any(team /= [(mod((i - 1)/13, 2), i=1, 52)])) error stop 'the chunks went to other teams'

  !$omp target map(from: r%x)
  r%x(1) = 2.5d0
  !$omp end target
  if (r%x(1) /= 2.5d0) error stop 'the member did not come back'
end program
