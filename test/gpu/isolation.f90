! A kernel has the same code whatever other kernels its program has: here one with waiting
! threads, one that prints, and one that gives the same routine another constant.
! DEFINE: %{build} = ferry --simulate flang -fopenmp -O2 -cpp --offload-arch=sm_90 \
! DEFINE:   %S/Inputs/lean_routines.f90 %s -Wl,--save-temps
! DEFINE: %{code} = llc -mcpu=sm_90 | sed -n '/\.entry .*watched/,/^}/p' | grep -E -v '^.(\.loc|\.shared|//)' \
! DEFINE:   | sed -E 's/L__(BB|tmp|func_[a-z]+)[0-9]+//; s,//.*,,' | grep '[a-z]'
! RUN: cd %t.modules && %{build} -o alone && %{build} -DOTHERS -o together
! RUN: cat alone.*.img.bc | %{code} > alone.ptx
! RUN: cat together.*.img.bc | %{code} > together.ptx
! RUN: diff alone.ptx together.ptx
! RUN: FileCheck %s < alone.ptx
! RUN: %run ./together | grep -x PASS

! The second kernel needs the runtime, which only the link can see.
! CHECK: .entry {{.*}}watched
! CHECK-NOT: __ferry_levels
! CHECK: .entry {{.*}}watched
! CHECK: __ferry_levels
subroutine watched(a, levels)
  use lean_routines
  real(8) :: a(3, 40)
  integer :: levels(40)
  !$omp target teams distribute parallel do
  do i = 1, 40
    a(1, i) = blend(a(:, i), 0d0)
  end do
  !$omp target teams distribute parallel do
  do i = 1, 40
    levels(i) = level_of_caller()
  end do
end subroutine

program isolation
  use lean_routines
  real(8) :: a(3, 40) = 1
  integer :: levels(40)
  call watched(a, levels)
  if (any(a(1, :) /= 2) .or. any(levels /= 1)) error stop 1
#ifdef OTHERS
  !$omp target teams distribute
  do i = 1, 40
    !$omp parallel do
    do j = 1, 3
      a(j, i) = level_of_caller()
    end do
  end do
  !$omp target
  print *, blend(a(:, 1), 0.5d0)
  !$omp end target
#endif
  print '(a)', 'PASS'
end program
