! An empty section moves nothing, whichever way its bounds fall, and an empty array can be required to be present.
program empty_sections
  implicit none
  integer :: fixed(8), grid(4,4), lo, hi, k
  integer, allocatable :: heap(:), none(:)
  logical :: there
  type holder
    integer, allocatable :: a(:)
  end type
  type(holder) :: r
  allocate(heap(8), none(0))
  do k = 1, 4
    lo = merge(5, merge(9, merge(1, 7, k == 3), k == 2), k == 1)
    hi = merge(4, merge(8, merge(0, 2, k == 3), k == 2), k == 1)
    fixed = 1; heap = 2; grid = 3
    !$omp target map(from: fixed(lo:hi), heap(lo:hi), grid(lo:hi, lo:hi))
    !$omp end target
    !$omp target data map(alloc: fixed, heap, grid)
    !$omp target update from(fixed(lo:hi), heap(lo:hi), grid(lo:hi, lo:hi), grid(1:2, lo:hi))
    !$omp end target data
    if (any(fixed /= 1) .or. any(heap /= 2) .or. any(grid /= 3)) error stop 1
  end do
  ! The array stays allocated, and is found if it is on the device.
  r%a = [1, 2, 3]
  !$omp target map(heap(lo:hi), r%a(lo:hi)) map(from: there)
  there = allocated(heap) .and. allocated(r%a) .and. size(heap) == 8 .and. size(r%a) == 3
  !$omp end target
  if (.not. there) error stop 3
  !$omp target map(from: heap(1:0), grid(1:2, 3:2), there)
  there = allocated(heap)
  !$omp end target
  if (.not. there .or. any(heap /= 2) .or. any(grid /= 3)) error stop 5
  !$omp target data map(heap)
  !$omp target map(heap(lo:hi))
  heap(3) = 7
  !$omp end target
  !$omp end target data
  if (heap(3) /= 7) error stop 4
  !$omp target enter data map(to: none)
  !$omp target map(present, to: none) map(from: there)
  there = allocated(none)
  !$omp end target
  !$omp target exit data map(delete: none)
  if (.not. there) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
