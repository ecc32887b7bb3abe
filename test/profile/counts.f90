! Copies are counted under the names of the source, on each device and thread, and
! agree with the runtime's own trace. The report outlives `error stop`.
! RUN: ferry flang -fopenmp -fopenmp-version=52 %{flang-device} %s -o %t
! RUN: not %run env LIBOMPTARGET_INFO=32 ferry profile --no-waste --json=%t.json %t 2> %t.trace
! RUN: %summary %t.json %t.trace \
! RUN:   | FileCheck %s --match-full-lines
! The search adds no copies to the counts, and has no advice for a record that
! comes back for the sake of its components.
! RUN: not %run ferry profile --json=%t.searched.json %t
! RUN: %summary %t.searched.json > %t.searched
! RUN: FileCheck %s --match-full-lines < %t.searched

! CHECK: schema="ferry-profile" version=1 status=7 signal=null processes=1 searched={{.*}} complete=true
program counts
  implicit none
  type cell_t
    real, allocatable :: q(:)
  end type
  type tile_t
    integer :: n
    type(cell_t) :: cells(1)
    real, allocatable :: h(:)
  end type
  type buffer_t
    real, allocatable :: z(:)
  end type
  !$omp declare mapper(buffer_t :: v) map(v%z)
  type(tile_t) :: tiles(2), others(3)
  type(cell_t) :: cell
  type(buffer_t) :: buffer
  real :: a(10), b(10, 4)
  integer :: i, k

  do i = 1, 3
    allocate (others(i)%h(3), others(i)%cells(1)%q(2), source=1.0)
    if (i < 3) allocate (tiles(i)%h(10), tiles(i)%cells(1)%q(5), source=1.0)
  end do
  allocate (buffer%z(6), cell%q(7), source=1.0)
  a = 1
  b = 1

  ! Flang's own mapper, and a declared one.
  ! CHECK-NEXT: target in 'main' on 0: runs=1 launches=1 at counts.f90:[[#@LINE+8]]
  ! CHECK-NEXT: a: to=1/8 allocations=1/8
  ! CHECK-NEXT: buffer: allocations=1/48
  ! CHECK-NEXT: buffer%z: to=1/24 from=1/24 descriptors=3/56 allocations=1/24
  ! CHECK-NEXT: tiles: allocations=1/208
  ! CHECK-NEXT: tiles%cells%q: to=2/40 from=2/40 descriptors=6/112 allocations=2/40
  ! CHECK-NEXT: tiles%h: to=2/80 from=2/80 descriptors=6/112 allocations=2/80
  ! CHECK-NEXT: tiles%n: to=2/8 from=2/8
  !$omp target map(tofrom: tiles, buffer) map(to: a(1:2))
  tiles(2)%h(1) = a(2) + buffer%z(1)
  !$omp end target

  ! The mappers that Ferry writes for what a region reaches, and flang's implicit member.
  ! CHECK-NEXT: target in 'main' on 0: runs=1 launches=1 at counts.f90:[[#@LINE+6]]
  ! CHECK-NEXT: cell: allocations=1/48
  ! CHECK-NEXT: cell%q: to=1/28 from=1/28 descriptors=3/56 allocations=1/28
  ! CHECK-NEXT: others: to=1/312 from=1/312 allocations=1/312
  ! CHECK-NEXT: others%cells%q: to=3/24 from=3/24 descriptors=3/144 allocations=3/24
  ! CHECK-NEXT: others%h: to=3/36 from=3/36 descriptors=3/144 allocations=3/36
  !$omp target
  others(3)%h(1) = others(1)%cells(1)%q(1) + cell%q(1)
  !$omp end target

  ! CHECK-NEXT: target in 'main' on 0: runs=100 launches=100 at counts.f90:[[#@LINE+7]]
  ! CHECK-NEXT: b: to=100/4000 from=100/4000 allocations=100/4000
  ! CHECK-NEXT: target in 'main' on 1: runs=100 launches=100 at counts.f90:[[#@LINE+5]]
  ! CHECK-NEXT: b: to=100/4000 from=100/4000 allocations=100/4000
  !$omp parallel do num_threads(4) private(k)
  do i = 1, 4
    do k = 1, 50
      !$omp target device(mod(i, 2)) map(tofrom: b(:, i:i))
      b(1, i) = b(1, i) + 1
      !$omp end target
    end do
  end do

  ! CHECK-NEXT: target enter data in 'main' on 0: runs=1 launches=0 at counts.f90:[[#@LINE+2]]
  ! CHECK-NEXT: a: to=1/40 allocations=1/40
  !$omp target enter data map(to: a) nowait depend(out: a)
  do k = 1, 3
    ! CHECK-NEXT: target in 'main' on 0: runs=3 launches=3 at counts.f90:[[#@LINE+1]]
    !$omp target nowait depend(inout: a)
    a(1) = a(1) + 1
    !$omp end target
  end do
  ! CHECK-NEXT: target exit data in 'main' on 0: runs=1 launches=0 at counts.f90:[[#@LINE+2]]
  ! CHECK-NEXT: a: from=1/40
  !$omp target exit data map(from: a) nowait depend(in: a)
  !$omp taskwait

  ! A section with gaps moves in pieces, each with a call of its own.
  ! CHECK-NEXT: target data in 'main' on 0: runs=1 launches=0 at counts.f90:[[#@LINE+2]]
  ! CHECK-NEXT: b: allocations=1/160
  !$omp target data map(alloc: b)
  ! CHECK-NEXT: target update in 'main' on 0: runs=4 launches=0 at counts.f90:[[#@LINE+2]]
  ! CHECK-NEXT: b: to=3/24
  !$omp target update to(b(1:2, 1:3))
  !$omp end target data

  ! CHECK-NEXT: end
  if (a(1) /= 4 .or. any(b(1, :) /= 51) .or. tiles(2)%h(1) /= 2 .or. others(3)%h(1) /= 2) stop
  error stop 7
end program
