! Absent optional arguments (explicit-shape array, scalar) in a map clause are ignored and stay absent in the region.
program optional_absent
  implicit none
  integer :: e(3), s, r
  e = 20; s = 300
  call gather(r, e, s)
  if (r /= 320) error stop 1
  call gather(r, e=e)
  if (r /= 20) error stop 2
  call gather(r)
  if (r /= 0) error stop 3
  if (any(e /= 20) .or. s /= 300) error stop 4
  print '(a)', 'PASS'
contains
  subroutine gather(r, e, s)
    integer :: r
    integer, optional :: e(3), s
    !$omp target map(from: r) map(to: e, s)
    r = 0
    if (present(e)) then
      r = r + e(2); e(2) = 0
    end if
    if (present(s)) then
      r = r + s; s = 0
    end if
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
