real :: u(0:11) = 1, w(10)
!$omp target data map(to: u) map(from: w)
u(0) = 2; u(11) = 2
!$omp target update to(u(0:0))
!$omp target teams distribute parallel do
do i = 1, 10
  w(i) = u(i - 1) + u(i + 1)
end do
!$omp end target data
end
