real function halved(x)
  !$omp declare target
  real :: x
  halved = x/2
end function
