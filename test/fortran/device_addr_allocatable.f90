! use_device_addr on already resident allocatables yields device addresses for a library-style call (omp_target_memcpy).
program device_addr_allocatable
  use omp_lib
  use iso_c_binding
  implicit none
  integer(c_int), allocatable, target :: src(:), dst(:)
  integer :: dev, rc
  dev = omp_get_default_device()
  allocate(src(4), dst(4)); src = [1, 2, 3, 4]; dst = 0
  !$omp target data map(to: src) map(from: dst)
  !$omp target data use_device_addr(src, dst)
  rc = omp_target_memcpy(c_loc(dst), c_loc(src), 16_c_size_t, 0_c_size_t, 0_c_size_t, dev, dev)
  rc = rc + omp_target_memcpy(c_loc(src), c_loc(dst), 4_c_size_t, 0_c_size_t, 12_c_size_t, dev, dev)
  !$omp end target data
  !$omp end target data
  if (rc /= 0 .or. any(dst /= [1, 2, 3, 4])) error stop 1
  if (src(1) /= 1) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
