! use_device_ptr on a c_ptr yields the mapped address, and is_device_ptr passes that address into a kernel.
program device_ptr_cptr
  use omp_lib
  use iso_c_binding
  implicit none
  integer, target :: a(8)
  type(c_ptr) :: p, d
  a = 1
  p = c_loc(a)
  !$omp target data map(tofrom: a)
  !$omp target data use_device_ptr(p)
  d = p
  !$omp end target data
  if (.not. c_associated(d, omp_get_mapped_ptr(c_loc(a), omp_get_default_device()))) error stop 1
  !$omp target is_device_ptr(d)
  block
    integer, pointer :: q(:)
    call c_f_pointer(d, q, [8])
    q(5) = 55
  end block
  !$omp end target
  if (a(5) /= 1) error stop 2
  !$omp end target data
  if (a(5) /= 55) error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
