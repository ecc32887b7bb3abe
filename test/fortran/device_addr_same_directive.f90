! use_device_addr and use_device_ptr on the directive that maps the data, for descriptors, sections and C pointers.
program device_addr_same_directive
  use omp_lib
  use iso_c_binding
  implicit none
  integer, allocatable, target :: a(:)
  integer, target :: b(8)
  integer, pointer :: p(:)
  type(c_ptr) :: host_a, host_b, c
  integer :: dev
  dev = omp_get_default_device()
  allocate(a(-2:5), source=1); b = 2; p => b(3:6)
  host_a = c_loc(a(1)); host_b = c_loc(b(4)); c = host_b
  !$omp target data map(tofrom: a, p) use_device_addr(a, p) use_device_ptr(c)
  if (lbound(a, 1) /= -2 .or. size(p) /= 4) error stop 1
  if (.not. c_associated(c_loc(a(1)), omp_get_mapped_ptr(host_a, dev))) error stop 2
  if (.not. c_associated(c_loc(p(2)), omp_get_mapped_ptr(host_b, dev))) error stop 3
  if (.not. c_associated(c, c_loc(p(2)))) error stop 4
  !$omp target has_device_addr(a, p)
  a(1) = p(2) + 10
  !$omp end target
  call scale(a)
  !$omp end target data
  if (a(1) /= 24 .or. a(2) /= 2 .or. .not. c_associated(c, host_b)) error stop 5
  !$omp target data use_device_addr(a) use_device_ptr(c)
  if (.not. c_associated(c_loc(a(1)), host_a) .or. .not. c_associated(c, host_b)) error stop 6
  !$omp end target data
  print '(a)', 'PASS'
contains
  subroutine scale(x)
    integer :: x(:), i
    !$omp target teams distribute parallel do has_device_addr(x)
    do i = 1, size(x)
      x(i) = 2*x(i)
    end do
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
