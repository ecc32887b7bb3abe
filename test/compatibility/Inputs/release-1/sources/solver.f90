! A library with a variable of each kind of declare target, and a device routine.
module solver
  implicit none
  integer :: factor = 1, offset = 0
  !$omp declare target enter(factor) link(offset)
contains
  integer function times_factor(x)
    !$omp declare target
    integer, value :: x
    times_factor = factor * x
  end function

  ! The optimiser passes both descriptors privately, and does not copy x back.
  subroutine accumulate(y, x)
    integer :: y(:), x(:)
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: y, x)
    do i = 1, size(y)
      y(i) = y(i) + times_factor(x(i))
    end do
  end subroutine

  subroutine shift(y)
    integer :: y(:)
    !$omp target map(tofrom: y) map(to: offset)
    y(1) = y(1) + offset
    !$omp end target
  end subroutine
end module
