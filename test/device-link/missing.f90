! What no GPU has is an error at its statement, with or without -g, and only if
! a kernel can reach it.
! RUN: rm -f %t
! RUN: not %simulated-flang -O0 %s -o %t 2>&1 | FileCheck %s --implicit-check-not=.f90:
! RUN: not %amd-flang -O2 -g %s -o %t 2>&1 | FileCheck %s --implicit-check-not=.f90:
! RUN: test ! -e %t
module routines
  implicit none
contains
  subroutine unreached(x)
    !$omp declare target
    real :: x
    read *, x
  end subroutine

  subroutine reached(x, n, text)
    !$omp declare target
    real :: x
    integer :: n
    character(8) :: text
    external :: elsewhere
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: PRINT or WRITE with a format is not available on a GPU; a kernel can use only list-directed
    print '(f5.2)', x
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: WRITE to a string is not available
    write (text, *) n
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: WRITE to a file is not available on a GPU; use unit * or error_unit
    write (12, *) n
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: READ is not available
    read *, x, n
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: OPEN is not available
    open (12, file=text, status='old')
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:{{[0-9]+}}: error: SYSTEM_CLOCK is not available on a GPU; use omp_get_wtime
    call system_clock(n)
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: this use of the intrinsic BESSEL_J0 is not
    x = bessel_j0(x)
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: this use of the intrinsic SELECTED_REAL_KIND is not
    n = selected_real_kind(n)
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:5: error: this use of the intrinsic MAXVAL is not
    text = maxval([text(:4), text(5:)])
    ! CHECK-DAG: missing.f90:[[@LINE+1]]:{{[0-9]+}}: error: a kernel calls 'elsewhere', which is not defined for the GPU; mark its definition 'declare target'
    call elsewhere(x)
  end subroutine
end module

program missing
  use routines
  implicit none
  real :: x
  integer :: n
  character(8) :: text
  !$omp target map(x, n, text)
  call reached(x, n, text)
  ! CHECK-DAG: missing.f90:[[@LINE+1]]:{{[0-9]+}}: error: this use of the intrinsic RANDOM_NUMBER is not
  call random_number(x)
  !$omp end target
end program
