! Array of derived types with ragged allocatable components (one unallocated) is deep-copied by a plain map.
program dtype_array_deep
  implicit none
  type :: patch
    integer :: n
    integer, allocatable :: v(:)
  end type
  type(patch) :: src(3), dst(3)
  integer :: b, i
  do b = 1, 3
    src(b)%n = merge(0, 2*b, b == 2); dst(b)%n = src(b)%n
    if (b == 2) cycle
    allocate(src(b)%v(2*b), source=b)
    allocate(dst(b)%v(2*b), source=100)
  end do
  !$omp target map(to: src) map(tofrom: dst)
  do b = 1, 3
    do i = 1, src(b)%n
      dst(b)%v(i) = dst(b)%v(i) + src(b)%v(i)
      src(b)%v(i) = 0
    end do
  end do
  !$omp end target
  if (any(dst(1)%v /= 101) .or. any(dst(3)%v /= 103) .or. allocated(dst(2)%v)) error stop 1
  if (any(src(1)%v /= 1) .or. any(src(3)%v /= 3)) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
