real :: a(100) = 1
!$omp target data map(tofrom: a)
!$omp target
a(1) = 2
!$omp end target
print *, a(1)
!$omp end target data
end
