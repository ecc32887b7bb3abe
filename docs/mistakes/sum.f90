real :: a(100) = 1, s = 0
!$omp target
!$omp teams distribute parallel do reduction(+: s)
do i = 1, 100
  s = s + a(i)
end do
!$omp end target
print *, s
end
