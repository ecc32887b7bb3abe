! Under unified shared memory a kernel can write by a pointer that no map names.
! The copy back of `close` data then undoes that.
! RUN: %same-result
program unified_memory
  use iso_c_binding
  !$omp requires unified_shared_memory
  integer, allocatable, target :: a(:)
  integer(c_intptr_t) :: address
  integer :: seen
  a = [1, 2]
  address = transfer(c_loc(a), address)
  ! REMARK: remark: the descriptor of 'a' stays mapped: under unified shared memory
  ! REMARK: remark: 'a' keeps its copy back: under unified shared memory
  !$omp target map(from: seen) map(close, tofrom: a)
  block
    integer, pointer :: first
    call c_f_pointer(transfer(address, c_null_ptr), first)
    first = 3
    seen = a(2)
  end block
  !$omp end target
  if (seen /= 2 .or. a(1) /= 1) error stop 1
  print '(a)', 'PASS'
end program
