! Once its descriptors are up to date, a step on resident data allocates and
! copies nothing, however the kernel names them. The routines are in a file of
! their own, and the host's arrays are wiped, so a host pointer would show.
! RUN: ferry --optimize flang -fopenmp -fopenmp-version=52 -module-dir %t.modules %{flang-device} \
! RUN:   %S/Inputs/stepping.f90 %s -o %t
! RUN: env LIBOMPTARGET_INFO=40 %run %t 2>&1 | FileCheck %s

! CHECK: Copying data
! CHECK: warm
! CHECK-NOT: {{Copying|Creating|error}}
! CHECK: done
! CHECK: PASS
program steps
  use stepping
  implicit none
  integer, allocatable :: a(:), none(:)
  integer, pointer :: p(:), nowhere(:) => null()
  class(cell), allocatable :: cells(:)
  type(state) :: s
  type(state), allocatable :: held
  type(chained) :: c
  integer, target :: b(2) = 0
  integer :: k

  allocate (a(0:3), p(4), of_module(4), declared(4), s%direct(4), s%inner%deep(4), c%data(4), source=0)
  allocate (held, cells(4))
  allocate (held%direct(4), held%inner%deep(4), source=0)
  !$omp target enter data map(to: a, p, of_module, declared, cells, c, s, s%direct, s%inner%deep)
  !$omp target enter data map(to: held)
  a = -99
  p = -99
  of_module = -99
  !$omp target data map(tofrom: b) use_device_addr(b)
  do k = 1, 3
    if (k == 2) write (0, '(a)') 'warm'
    call on_arguments(a, p, a, none, nowhere)
    call on_optionals(a, p)
    call on_optionals(a)
    call on_section(a)
    call deferred(p)
    call on_module()
    call on_record(s)
    call on_held(held)
    call on_object(s)
    call on_mapper(c)
    call on_cells(cells)
    call on_values(p, (1d0, 2d0), cell(3, 4, 5))
    call on_device_address(b)
  end do
  write (0, '(a)') 'done'
  !$omp end target data
  !$omp target exit data map(from: held)
  !$omp target exit data map(from: a, p, of_module, declared, cells, c, s%direct, s%inner%deep)
  if (any(a /= [3, 6, 6, 3]) .or. b(1) /= 3 .or. any(p /= [3, 3, 3, 3*21])) error stop 1
  if (any(of_module /= 3) .or. any(declared /= 6) .or. any(c%data /= 3)) error stop 2
  if (any(s%direct /= 6) .or. any(s%inner%deep /= 6) .or. any(cells%i /= 3)) error stop 3
  if (any(held%direct /= 3) .or. any(held%inner%deep /= 6)) error stop 4
  print '(a)', 'PASS'
end program
