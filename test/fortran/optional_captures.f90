! Absent optional arguments stay absent however they are captured, on the device, in the fallback and when deferred.
module optionals
  implicit none
  type :: pair
    integer :: a, b, c
  end type
contains
  integer function gather(offload, s, z, e, t, w) result(r)
    logical :: offload
    integer, optional :: s, e(4)
    complex(8), optional :: z
    type(pair), optional :: t
    character(*), optional :: w
    r = 0
    !$omp target map(tofrom: r) if(offload)
    if (present(s)) then
      r = r + s; s = 0
    end if
    if (present(z)) r = r + int(real(z))
    if (present(e)) r = r + e(1)
    !$omp end target
    !$omp target map(tofrom: r) map(to: e(2:3), t%a, t%c) if(offload) nowait
    if (present(s)) r = r + s
    if (present(e)) r = r + e(3)
    if (present(t)) r = r + t%c
    !$omp end target
    !$omp taskwait
    !$omp target data map(to: e, s)
    !$omp target update to(present: e(2:3), s)
    !$omp target map(present, to: e, s)
    !$omp end target
    !$omp end target data
    call inner
  contains
    subroutine inner
      !$omp target map(tofrom: r) if(offload)
      if (present(s)) r = r + s
      if (present(e)) r = r + e(4)
      !$omp end target
    end subroutine
  end function
end module
program optional_captures
  use optionals
  implicit none
  integer :: s, e(4), round
  complex(8) :: z
  type(pair) :: t
  do round = 1, 2
    s = 1; z = (10, 0); e = 100; t = pair(0, 0, 1000)
    if (gather(round == 1) /= 0) error stop 1
    if (gather(round == 1, s, z, e, t) /= 1313) error stop 2
    if (gather(round == 1, e=e) /= 300) error stop 3
    if (s /= 1) error stop 4
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
