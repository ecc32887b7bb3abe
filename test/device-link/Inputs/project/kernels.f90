subroutine announce(x)
  real :: x
  !$omp target map(to: x)
  print *, 'library', x
  !$omp end target
end subroutine
