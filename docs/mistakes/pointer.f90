type box
  integer :: n
  real, pointer :: p(:)
end type
type(box) :: b
allocate(b%p(10))
!$omp target map(b)
b%p(1) = 1
!$omp end target
end
