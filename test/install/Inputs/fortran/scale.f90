module scaling
contains
  subroutine double(x)
    integer :: x(100), i
    !$omp target teams distribute parallel do
    do i = 1, 100
      x(i) = 2 * x(i)
    end do
  end subroutine
end module
