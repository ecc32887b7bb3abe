! target data with a run-time if and use_device_addr runs its body exactly once, with the host address when false.
program if_false_device_addr
  use iso_c_binding
  implicit none
  integer, target :: a(4)
  integer :: calls
  type(c_ptr) :: got
  a = 1; calls = 0
  call probe(.true.)
  if (calls /= 1 .or. c_associated(got, c_loc(a))) error stop 1
  call probe(.false.)
  if (calls /= 2) error stop 2
  if (.not. c_associated(got, c_loc(a))) error stop 3
  print '(a)', 'PASS'
contains
  subroutine probe(offload)
    logical, intent(in) :: offload
    !$omp target data map(to: a) if(offload)
    !$omp target data use_device_addr(a) if(offload)
    calls = calls + 1
    got = c_loc(a)
    !$omp end target data
    !$omp end target data
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
