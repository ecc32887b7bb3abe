program solver
  use filling
  use scaling
  integer :: x(100)
  x = 0
  !$omp target data map(from: x)
  call fill(x)
  call double(x)
  print '(a, i0)', 'before the copy back: ', sum(x)
  !$omp end target data
  print '(a, i0)', 'after: ', sum(x)
end program
