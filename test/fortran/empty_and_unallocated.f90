! Unallocated, disassociated and zero-size arrays can be mapped and keep their status and size on the device.
program empty_and_unallocated
  implicit none
  real, allocatable :: never(:), empty(:), empty2(:,:)
  real, pointer :: nowhere(:) => null()
  logical :: st(4)
  integer :: n(2), guard(2)
  allocate(empty(0), empty2(3,0))
  guard = 4
  !$omp target map(tofrom: never, nowhere, empty, empty2) map(from: st, n) map(to: guard)
  st(1) = allocated(never); st(2) = associated(nowhere)
  st(3) = allocated(empty); st(4) = allocated(empty2)
  n(1) = -1; n(2) = -1
  if (st(3)) n(1) = size(empty)
  if (st(4)) n(2) = size(empty2, 1)
  guard(1) = 0
  !$omp end target
  if (st(1) .or. st(2)) error stop 1
  if (.not. (st(3) .and. st(4))) error stop 2
  if (any(n /= [0, 3])) error stop 3
  if (allocated(never) .or. .not. allocated(empty) .or. guard(1) /= 4) error stop 4
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
