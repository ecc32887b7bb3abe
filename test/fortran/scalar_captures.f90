! Implicitly firstprivate scalars of 1 to 16 bytes arrive intact and are not written back.
program scalar_captures
  implicit none
  integer(1) :: b
  integer(8) :: l
  real(4) :: r
  complex(4) :: c
  complex(8) :: z, out(5)
  b = -3; l = 2_8**40; r = 1.5; c = (2, -4); z = (7, 9)
  !$omp target map(from: out)
  out(1) = b; out(2) = l; out(3) = r; out(4) = c; out(5) = z
  b = 0; l = 0; r = 0; c = 0; z = 0
  !$omp end target
  if (out(1) /= -3 .or. out(2) /= 2d0**40 .or. out(3) /= 1.5d0) error stop 1
  if (out(4) /= (2, -4)) error stop 2
  if (out(5) /= (7, 9)) error stop 3
  if (b /= -3 .or. l /= 2_8**40 .or. r /= 1.5 .or. c /= (2, -4) .or. z /= (7, 9)) error stop 4
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
