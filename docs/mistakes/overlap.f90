real :: a(100)
!$omp target enter data map(to: a(1:60), a(40:100))
end
