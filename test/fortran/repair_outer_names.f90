! A region uses named constants and `local` variables, and calls internal procedures whose siblings
! use their host's variables.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
module constants
  implicit none
  type entry
    real :: w(2)
    integer :: n
  end type
  type(entry), parameter :: table(2) = [entry([1, 2], 3), entry([4, 5], 6)]
  real, parameter :: weights(-1:1) = [1, 2, 3]
  character(*), parameter :: letters = 'abcd'
contains
  logical function is_odd(n)
    integer :: n
    is_odd = mod(n, 2) == 1
  end function

  subroutine outer(n, word, maybe)
    implicit none
    integer :: n, i
    character(*) :: word
    real, optional :: maybe(:)
    real :: w(n), c
    w = 2
    c = 1
    !$omp target teams distribute parallel do
    do i = 1, n
      w(i) = tripled(w(i))
    end do
    call other()
    if (any(w /= 11)) error stop 2
  contains
    real function tripled(x)
      real :: x
      tripled = x + doubled(x)
    end function
    real function doubled(x)
      real :: x
      doubled = 2*x
    end function
    subroutine other()
      w = w + c + len(word)
      if (n < 0) maybe = 0
    end subroutine
  end subroutine
end module

program repair_outer_names
  use constants
  implicit none
  integer, parameter :: steps(2, 2) = reshape([10, 20, 30, 40], [2, 2])
  real :: a(2), t, pair(2)
  integer :: i
  !$omp target teams distribute parallel do
  do i = 1, 2
    a(i) = table(i)%w(i) + weights(i - 1) + ichar(letters(i:i)) + sum(steps(:, i))
  end do
  if (any(a /= [130, 176])) error stop 1
  !$omp target
  do concurrent (i = 1:2) local(t, pair)
    t = i
    pair = [t, 2*t]
    a(i) = pair(2)
  end do
  !$omp end target
  if (any(a /= [2, 4])) error stop 3
  ! Flang gives a device no value for either result, and must still reach the target.
  if (is_odd(2)) error stop 4
  if (.not. is_odd(3)) error stop 5
  !$omp target
  a(1) = 0
  !$omp end target
  call outer(4, 'text', a)
  print '(a)', 'PASS'
end program
