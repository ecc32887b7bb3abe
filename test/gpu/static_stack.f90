! The stack of a generic kernel is known when it is linked, and holds one copy of
! the private array. AMD's runtime would give it too little otherwise.
! RUN: cd %t.modules && ferry flang -fopenmp --offload-arch=gfx90a -O2 %s -Wl,--save-temps 2>&1 | count 0
! RUN: llvm-readelf --notes *amdgcn*.img | FileCheck %s
! CHECK: .private_segment_fixed_size: 32{{[0-9][0-9][0-9]$}}
! CHECK: .uses_dynamic_stack: false
program static_stack
  implicit none
  integer :: i, j, k, n
  real(8) :: work(4000), r(64, 4)
  n = 4000
  !$omp target teams distribute map(from: r)
  do k = 1, 4
    !$omp parallel do private(work, j)
    do i = 1, 64
      do j = 1, n
        work(j) = i + j + k
      end do
      r(i, k) = work(mod(977*i, n) + 1) + work(n - i)
    end do
  end do
  print *, r(1, 1)
end program
