! Declare target on a saved local, an allocatable, a link allocatable, a record and a common block.
module global_data
  implicit none
  type :: settings
    integer :: a, b(4)
  end type
  integer, allocatable :: resident(:), linked(:)
  type(settings) :: config
  integer :: table(6)
  !$omp declare target enter(resident, config)
  !$omp declare target link(linked, table)
contains
  integer function look(k)
    !$omp declare target
    integer :: k
    look = resident(k) + linked(k) + config%b(k) + table(k)
  end function
end module
program global_kinds
  use global_data
  implicit none
  integer, save :: counter = 3
  integer :: r, first, second
  common /pair/ first, second
  !$omp declare target enter(counter)
  !$omp declare target enter(/pair/)
  resident = [1, 2, 3]; linked = [10, 20, 30]; config%b = 100; table = 1000
  counter = 40000; first = 1; second = 500000
  !$omp target enter data map(to: resident, table(2:3))
  !$omp target update to(config%b(2:2), counter, second)
  resident = 0; config%b = 0; table = 0; counter = 0; second = 0
  !$omp target map(to: linked, table(2:3)) map(from: r)
  r = look(2) + counter + second
  counter = 7
  !$omp end target
  if (r /= 541122) error stop 1
  !$omp target update from(counter)
  if (counter /= 7) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
