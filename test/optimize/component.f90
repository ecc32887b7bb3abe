! A component's descriptor is reached through its record, in this kernel and in
! later ones, so the record's copy is the one that must be attached.
! RUN: %same-result
program component
  implicit none
  type :: field
    integer, allocatable :: values(:)
    integer :: scale
  end type
  type(field) :: f
  integer :: seen
  allocate (f%values(2))
  f%values = 3
  f%scale = 10
  !$omp target data map(to: f%scale, f%values)
  f%values = -1
  ! REMARK: remark: the descriptor of '{{f.*}}' stays mapped, and is sent only when it changes: it is part of a record
  !$omp target map(to: f%scale, f%values) map(from: seen)
  seen = f%scale*f%values(2)
  !$omp end target
  !$omp end target data
  if (seen /= 30) error stop 1
  print '(a)', 'PASS'
end program
