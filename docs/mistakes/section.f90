real :: a(100)
!$omp target teams distribute parallel do map(from: a(1:99))
do i = 1, 100
  a(i) = i
end do
end
