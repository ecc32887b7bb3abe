! Threads print whole lines. STOP in a kernel ends the program with the host's
! words and status, once, and the host's own output is not lost.
! RUN: %simulated-flang -O2 %s -o %t
! RUN: %run %t 0 | sort | uniq -c | FileCheck %s --check-prefix=LINES
! LINES:      1 before
! LINES-NEXT: 150 line 0 of 300 .5 T{{$}}
! LINES-NEXT: 150 line 1 of 300 .5 T{{$}}
! LINES-NEXT: 1 the host goes on
! LINES-NOT:  {{.}}

! RUN: sh -c 'for way in 1 2 3 4 5 6; do %run %t $way 2>&1; echo status $?; done' \
! RUN:   | FileCheck %s --match-full-lines --implicit-check-not={{.}}
! CHECK: Fortran STOP
! CHECK: before
! CHECK: status 0
! CHECK: Fortran STOP: code 7
! CHECK: before
! CHECK: status 7
! CHECK: Fortran ERROR STOP: negative depth
! CHECK: before
! CHECK: status 1
! CHECK: before
! CHECK: status 9
program stops
  implicit none
  character :: argument
  integer :: way, i
  call get_command_argument(1, argument)
  read (argument, *) way
  print *, 'before'
  !$omp target teams distribute parallel do num_teams(3)
  do i = 1, 300
    if (way == 0) print *, 'line', mod(i, 2), 'of', 300, 0.5, i > 0
    if (way == 1) stop
    if (way == 2) stop 7
    if (way == 3) error stop 'negative depth'
    if (way == 4) error stop 9, quiet=.true.
    ! CHECK: {{.*}}stop.f90:[[@LINE+3]]: error: in a kernel: WRITE to a file is not available on a GPU{{.*}}
    ! CHECK: before
    ! CHECK: status 1
    if (way == 5) write (i + 10, *) i
    ! CHECK: ferry: error: in a kernel: the device's heap is full{{.*}}
    ! CHECK: before
    ! CHECK: status 1
    if (way == 6) call hoard(way*2_8**32)
  end do
  print *, 'the host goes on'
contains
  subroutine hoard(n)
    !$omp declare target
    integer(8) :: n
    real, allocatable :: scratch(:)
    allocate (scratch(n))
    scratch(1:n:n/2) = 1
    print *, scratch(1:n:n/2)
  end subroutine
end program
