real :: a(100) = 1
do k = 1, 1000
  !$omp target teams distribute parallel do map(tofrom: a)
  do i = 1, 100
    a(i) = a(i) + 1
  end do
end do
end
