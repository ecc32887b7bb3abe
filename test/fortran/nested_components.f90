! Components of chosen array elements, behind allocatables too, and an allocatable array of records with a mapper.
program nested_components
  implicit none
  type :: cell
    integer :: n
    integer, allocatable :: v(:,:)
    integer :: f(6)
  end type
  type :: node
    integer :: value
    type(cell), allocatable :: inner
  end type
  type(cell) :: cells(4)
  type(cell), allocatable :: heap(:)
  type(node) :: top
  integer :: i, j, k
  allocate(heap(3), top%inner)
  do k = 1, 3
    allocate(cells(k)%v(3,3), heap(k)%v(3,3), source=k)
    cells(k)%f = k; heap(k)%f = k; heap(k)%n = k
  end do
  allocate(top%inner%v(2,2), source=5)
  i = 3; j = 1
  !$omp target map(tofrom: cells(i)%f(2:3), cells(j)%v) map(tofrom: heap(2)%v(:, 2:3), top%inner%v)
  cells(i)%f(3) = cells(j)%v(1,1) + 10
  cells(j)%v(3,3) = 20
  heap(2)%v(3,3) = heap(2)%v(1,2) + 30
  top%inner%v(2,2) = 40
  !$omp end target
  if (cells(3)%f(3) /= 11 .or. cells(1)%v(3,3) /= 20) error stop 1
  if (heap(2)%v(3,3) /= 32 .or. top%inner%v(2,2) /= 40) error stop 2
  !$omp target enter data map(to: heap)
  heap(3)%v = -1
  !$omp target
  do k = 1, 3
    heap(k)%v(1,1) = heap(k)%v(2,1) + 100*heap(k)%n
  end do
  !$omp end target
  if (heap(1)%v(1,1) /= 1) error stop 3
  !$omp target exit data map(from: heap)
  if (heap(1)%v(1,1) /= 101 .or. heap(3)%v(1,1) /= 303) error stop 4
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
