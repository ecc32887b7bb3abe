real :: grid(4, 5)
!$omp target enter data map(to: grid(2, :))
end
