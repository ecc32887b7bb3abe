! A resident allocatable is released, reallocated with other bounds, and mapped again; also as a component.
module realloc_data
  integer, allocatable :: g(:)
  !$omp declare target enter(g)
end module
program realloc_resident
  use realloc_data
  implicit none
  type :: holder
    integer :: n
    integer, allocatable :: v(:)
  end type
  type(holder) :: h
  integer :: k, r
  !$omp target enter data map(to: h)
  do k = 1, 3
    allocate(g(k:3*k), h%v(-k:k), source=k)
    !$omp target enter data map(to: g, h%v)
    g = 0; h%v = 0
    !$omp target map(from: r)
    r = lbound(g, 1) + 10*size(g) + 100*g(3*k) + 1000*h%v(lbound(h%v, 1))*size(h%v)
    !$omp end target
    if (r /= k + 10*(2*k + 1) + 100*k + 1000*k*(2*k + 1)) then
      print *, k, r
      error stop 1
    end if
    !$omp target exit data map(release: g, h%v)
    deallocate(g, h%v)
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
