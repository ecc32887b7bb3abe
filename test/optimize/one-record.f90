! Two arguments are one record, and the kernel writes through the one whose
! component is not named.
! RUN: %same-result
! RUN: ferry --check=error flang -fopenmp -fopenmp-version=52 %{flang-device} -c %s -o %t.o
program alias_of_record
  implicit none
  type holder
    integer, pointer :: p(:)
  end type
  type(holder), target :: h
  allocate(h%p(10), source=1)
  call set(h, h)
  if (h%p(2) /= 5) error stop 1
  print '(a)', 'PASS'
contains
  subroutine set(x, y)
    type(holder), target :: x, y
    ! REMARK: remark: 'x%p' keeps its copy back: the kernel may write it through a pointer
    !$omp target map(tofrom: x, x%p, y)
    y%p(2) = 5
    !$omp end target
  end subroutine
end program
