! AMD's GPUs would put `big` at offset 8, where the host has it at 16.
! RUN: not ferry flang -fopenmp --offload-arch=gfx90a -cpp -c %s -o %t.o 2>&1 | FileCheck %s
! RUN: ferry flang -fopenmp --offload-arch=gfx90a -DPADDED -cpp -c %s -o %t.o
! RUN: ferry flang -fopenmp --offload-arch=sm_90 -cpp -c %s -o %t.o
! CHECK: amd_layout.f90:{{[0-9]+}}:{{[0-9]+}}: error: cannot offload 'r': this GPU lays out its record otherwise
subroutine bump
  type record
    integer(8) :: small
#ifdef PADDED
    integer(8) :: pad
#endif
    integer(16) :: big
  end type
  type(record) :: r
  !$omp target map(tofrom: r)
  r%big = r%big + 1
  !$omp end target
end subroutine
