subroutine fill(x)
  integer :: x
  !$omp target map(from: x)
  x = 11
  !$omp end target
end subroutine
