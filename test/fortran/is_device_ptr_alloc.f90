! Memory from omp_target_alloc is filled through is_device_ptr and read back with omp_target_memcpy.
program is_device_ptr_alloc
  use omp_lib
  use iso_c_binding
  implicit none
  integer(c_int), target :: h(6)
  type(c_ptr) :: d
  integer :: dev, i
  dev = omp_get_default_device()
  h = 0
  d = omp_target_alloc(24_c_size_t, dev)
  !$omp target is_device_ptr(d)
  block
    integer(c_int), pointer :: q(:)
    integer :: k
    call c_f_pointer(d, q, [6])
    do k = 1, 6
      q(k) = k*k
    end do
  end block
  !$omp end target
  if (omp_target_memcpy(c_loc(h), d, 24_c_size_t, 0_c_size_t, 0_c_size_t, omp_get_initial_device(), dev) /= 0) error stop 1
  if (any(h /= [(i*i, i = 1, 6)])) error stop 2
  call omp_target_free(d, dev)
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
