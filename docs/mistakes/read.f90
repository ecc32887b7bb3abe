real :: a(100) = 1
!$omp target teams distribute parallel do map(from: a)
do i = 1, 100
  a(i) = 2 * a(i)
end do
end
