program main
  implicit none
  real, external :: halved
  real :: x
  x = 3
  !$omp target map(x)
  x = halved(x)
  print *, 'program', x
  !$omp end target
  call announce(x)
end program
