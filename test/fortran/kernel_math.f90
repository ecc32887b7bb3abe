! Elemental mathematics in a kernel agrees with the host's, in both precisions and for complex numbers.
module formulas
  implicit none
contains
  subroutine evaluate(t, k, res)
    !$omp declare target
    real(8), intent(in) :: t
    integer, intent(in) :: k
    real(8), intent(out) :: res(6)
    complex(8) :: z
    z = cmplx(t, 1 - t, 8)
    res(1) = t**1.4d0 + t**k
    res(2) = exp(t) + log(t) + sin(t) + cos(t) + tanh(t)
    res(3) = erf(t) + atan2(t, 2d0) + sqrt(t)
    res(4) = exp(real(t)) + log10(real(t)) + real(t)**0.3
    res(5) = abs(z) + real(z/(z + 2))
    res(6) = nint(10*t) + floor(t)
  end subroutine
end module
program kernel_math
  use formulas
  implicit none
  real(8) :: got(6, 8), want(6)
  integer :: s
  !$omp target teams distribute parallel do map(from: got)
  do s = 1, 8
    call evaluate(0.137d0*s, s, got(:, s))
  end do
  do s = 1, 8
    call evaluate(0.137d0*s, s, want)
    if (.not. all(abs(got(:, s) - want) < 1d-5)) error stop 1
  end do
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
