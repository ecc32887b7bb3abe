module filling
contains
  subroutine fill(x)
    integer :: x(100), i
    !$omp target teams distribute parallel do
    do i = 1, 100
      x(i) = i
    end do
  end subroutine
end module
