! Every kind of construct, on arrays whose bounds only the caller knows. Each
! array with a descriptor is 7 by 5, or has 7 elements.
module shapes
  implicit none
  type :: grid
    integer :: id
    real(8) :: origin(3)
    real, allocatable :: cells(:)
  end type
  type :: bag
    integer, allocatable :: items(:)
  end type
  !$omp declare mapper(whole: bag :: b) map(b%items)
contains
  subroutine work(n, m, lo, hi, assumed, line, plane, table, g, sack, extra)
    integer :: n, m, lo, hi
    real(8) :: assumed(:), line(n), plane(n, m)
    real, allocatable :: table(:, :)
    type(grid) :: g
    type(bag) :: sack
    real, optional :: extra(m - 6)
    !$omp target enter data map(to: plane, extra)
    !$omp target data map(to: line(2:n)) map(from: table)
    !$omp target map(to: assumed) map(g%id, g%cells(lo:hi))
    g%id = int(assumed(1))
    !$omp end target
    !$omp end target data
    !$omp target update from(plane(:, lo:hi))
    !$omp target update to(plane(1:2, :))
    !$omp target exit data map(delete: plane, extra)
    !$omp target map(mapper(whole), tofrom: sack)
    sack%items(1) = 1
    !$omp end target
  end subroutine
end module

program constructs
  use shapes
  implicit none
  real(8) :: assumed(7) = 1, line(11) = 2, plane(11, 13) = 3
  real :: extra(7) = 4
  real, allocatable :: table(:, :)
  type(grid) :: g
  type(bag) :: sack
  allocate(table(7, 5), g%cells(7), sack%items(7))
  call work(11, 13, 3, 6, assumed, line, plane, table, g, sack, extra)
end program
