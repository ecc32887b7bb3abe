real, allocatable :: a(:)
allocate(a(50))
!$omp target enter data map(to: a(1:60))
end
