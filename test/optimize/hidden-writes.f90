! The host changes values and pointers in ways that no store shows. Neither the
! optimiser nor the checker may believe an older value.
! RUN: %same-result
! RUN: ferry --check=error flang -fopenmp -fopenmp-version=52 -module-dir %t.modules \
! RUN:   %{flang-device} -c %s -o %t.o
module hidden
  integer, target :: first(4), second(4)
  type preset
    integer, pointer :: p(:) => first
  end type
  type guard
    integer :: unused = 0
  contains
    final :: bring_back
  end type
contains
  subroutine bring_back(g)
    type(guard) :: g
    !$omp target exit data map(from: second)
  end subroutine

  subroutine from_namelist
    integer :: few, many, a(10)
    character(30) :: text
    namelist /sizes/ few, many
    few = 0
    many = 1000
    text = '&sizes few=10, many=10 /'
    read (text, nml=sizes)
    a = 1
    ! REMARK: remark: 'a(1:many)' keeps its copy back: the kernel may write it
    !$omp target map(tofrom: a(1:many))
    a(1:few) = 5
    !$omp end target
    if (sum(a) /= 50) error stop 1
  end subroutine

  subroutine after_a_loop
    integer :: i, a(11)
    a = 1
    do i = 1, 1
      a(i) = 0
    end do
    !$omp target map(tofrom: a(i - 1:11))
    a(2:i) = 5
    !$omp end target
    if (sum(a) /= 14) error stop 2
  end subroutine

  recursive subroutine by_recursion(count, depth)
    integer :: count, depth, last, a(10)
    count = 5
    if (depth == 0) return
    a = 1
    last = 100
    call by_recursion(last, 0)
    !$omp target map(tofrom: a(1:last))
    a(1) = 2
    !$omp end target
    if (a(1) /= 2) error stop 3
  end subroutine

  subroutine by_default_value
    type(preset), allocatable :: h
    allocate (h)
    first = 1
    !$omp target enter data map(to: h%p)
    !$omp target map(alloc: first)
    first(1) = first(2) + 1
    !$omp end target
    !$omp target exit data map(from: h%p)
    if (first(1) /= 2) error stop 4
  end subroutine

  subroutine by_final_procedure
    second = 1
    block
      type(guard) :: g
      !$omp target enter data map(to: second)
      !$omp target map(to: second)
      second(1) = 5
      !$omp end target
    end block
    if (second(1) /= 5) error stop 5
  end subroutine

  ! The C library's mathematics write nothing.
  subroutine mathematics(x, y)
    real :: x(2), y(2)
    ! REMARK: remark: 'x' is not copied back
    !$omp target map(tofrom: y, x)
    y(1) = erf(x(1))
    !$omp end target
  end subroutine
end module

program hidden_writes
  use hidden
  integer :: count
  real :: x(2) = 9, y(2) = 0
  call from_namelist
  call after_a_loop
  call by_recursion(count, 1)
  call by_default_value
  call by_final_procedure
  call mathematics(x, y)
  if (y(1) /= 1) error stop 6
  print '(a)', 'PASS'
end program
