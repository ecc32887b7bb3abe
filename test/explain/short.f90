! The short report has a line for each array, in the words of the source, and no other.
! RUN: ferry --explain=short flang -fopenmp -fopenmp-version=52 -fopenmp-targets=x86_64-pc-linux-gnu \
! RUN:   -module-dir %t.modules --offload-host-only -S -emit-llvm %s -o %t.ll 2> %t.txt
! RUN: grep -v '^warning' %t.txt | sed 's/.*short.f90:[0-9:]* //' | FileCheck %s --match-full-lines
! RUN: env FERRY_OPTIONS=--explain=short %offload-flang --offload-host-only -S -emit-llvm %s -o %t.ll 2>&1 \
! RUN:   | diff - %t.txt

module model
  type base
    real, allocatable :: b(:)
  end type
  type, extends(base) :: cell
    integer :: n
    real :: w(10)
    real, allocatable :: u(:, :)
  end type
  type grid
    type(cell) :: c(3)
    type(cell), allocatable :: d(:)
    type(cell) :: one
  end type
  type vec
    integer :: len
    real, allocatable :: data(:)
  end type
  type node
    type(node), allocatable :: next
  end type
  !$omp declare mapper(part: vec :: v) map(to: v%len) map(v%data)
  real :: table(5)
  !$omp declare target(table)
contains
  subroutine components(g, cells, v, list, k)
    type(grid) :: g
    type(cell) :: cells(:), local
    type(vec) :: v
    type(node) :: list
    ! CHECK: target enter data in components
    ! CHECK-NEXT: g%one%w(2:5) to 16 bytes
    ! CHECK-NEXT: g%d alloc 168 * size(g%d) bytes
    ! CHECK-NEXT: g%d(k)%u to 4 * size(g%d(k)%u) bytes
    !$omp target enter data map(to: g%one%w(2:5), g%d(k)%u)
    ! CHECK-NEXT: target update in components
    ! CHECK-NEXT: g%c(2)%u(:,k) from 4 * size(g%c(2)%u,1) bytes
    !$omp target update from(g%c(2)%u(:, k))
    ! CHECK-NEXT: target exit data in components
    ! CHECK-NEXT: cells delete 168 * size(cells) bytes
    ! CHECK-NEXT: cells(:)%b delete 4 * size(cells(:)%b) bytes each
    ! CHECK-NEXT: cells(:)%u delete 4 * size(cells(:)%u) bytes each
    ! CHECK-NEXT: local from 168 bytes
    ! CHECK-NEXT: local%b from 4 * size(local%b) bytes
    ! CHECK-NEXT: local%u from 4 * size(local%u) bytes
    !$omp target exit data map(delete: cells) map(from: local)
    ! CHECK-NEXT: target enter data in components
    ! CHECK-NEXT: list%next{{.*}} to {{.*}} and what its mapper maps
    !$omp target enter data map(to: list)
    ! CHECK-NEXT: target in components
    ! CHECK-NEXT: v%len alloc 4 bytes
    ! CHECK-NEXT: v%data from 4 * size(v%data) bytes
    ! CHECK-NEXT: g%one%u tofrom 4 * size(g%one%u) bytes implicit
    !$omp target map(mapper(part), from: v)
    v%data(1) = g%one%u(1, 1)
    !$omp end target
  end subroutine

  subroutine variables(a, z, text, n)
    real :: a(0:n, 3), z(:, :), first(4), total
    real, allocatable :: scratch(:)
    character(*) :: text
    ! CHECK-NEXT: target in variables
    ! CHECK-NEXT: a(1:n,2) to 4 * n bytes always
    ! CHECK-NEXT: total from 4 bytes
    ! CHECK-NEXT: table none 20 bytes implicit, declare target
    ! CHECK-NEXT: text tofrom len(text) bytes implicit
    ! CHECK-NEXT: z tofrom 4 * size(z) bytes implicit
    ! CHECK-NEXT: first to 4 * size(first) bytes private
    !$omp target map(always, to: a(1:n, 2)) map(from: total) firstprivate(first) private(scratch)
    total = a(1, 2) + z(1, n) + first(1) + table(1)
    scratch(1) = 1
    text = 'x'
    !$omp end target
    ! CHECK-NEXT: target data in variables
    ! CHECK-NEXT: z alloc 4 * size(z) bytes present
    ! CHECK-NEXT: z device address
    !$omp target data map(present, alloc: z) use_device_addr(z)
    ! CHECK-NEXT: target in variables: no arrays
    ! CHECK-NOT: {{.+}}
    !$omp target
    n = 1
    !$omp end target
    !$omp end target data
  end subroutine
end module
