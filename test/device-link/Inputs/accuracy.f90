! Compares a kernel's mathematics with the host's, in the precision WP, and
! prints the largest error in units of the last place.
module formulas
  implicit none
  integer, parameter :: reals = 27, complexes = 19
contains
  subroutine evaluate(x, y, k, r, c)
    !$omp declare target
    real(WP), intent(in) :: x, y
    integer, intent(in) :: k
    real(WP), intent(out) :: r(reals)
    complex(WP), intent(out) :: c(complexes)
    real(WP) :: unit, p
    complex(WP) :: z, w
    unit = x/(1 + abs(x))
    p = abs(x)
    z = cmplx(x, y, WP)
    w = cmplx(unit, 0.75, WP)
    r = [sin(x), cos(x), tan(x), sin(x*1e6_WP), asin(unit), acos(unit), atan(x), atan2(x, y), &
         sinh(x), cosh(x), tanh(x), asinh(x), acosh(1 + p), atanh(unit), exp(x), log(p), log10(p), &
         p**unit, x**k, x**int(k, 8), sqrt(p), hypot(x, y), erf(x), erfc(unit), gamma(p/8), log_gamma(p + 3), abs(z)]
    c = [z*w, z/w, sqrt(z), exp(z), log(z), w**w, w**k, sin(z), cos(z), tan(z), sinh(z), cosh(z), &
         tanh(z), asin(z), acos(z), atan(z), asinh(z), acosh(z), atanh(z)]
  end subroutine
end module

program accuracy
  use formulas
  implicit none
  integer, parameter :: points = 2000
  real(WP) :: x(points), y(points), r(reals, points), host_r(reals), r_error(reals), c_error(complexes)
  complex(WP) :: c(complexes, points), host_c(complexes)
  integer :: i
  x = [(sin(1.0_WP*i)*20.0_WP**cos(0.37_WP*i), i = 1, points)]
  y = cshift(x, 7)
  !$omp target teams distribute parallel do map(from: r, c)
  do i = 1, points
    call evaluate(x(i), y(i), mod(i, 11) - 5, r(:, i), c(:, i))
  end do
  r_error = 0
  c_error = 0
  do i = 1, points
    call evaluate(x(i), y(i), mod(i, 11) - 5, host_r, host_c)
    if (any(r(:, i) /= r(:, i)) .or. any(c(:, i) /= c(:, i))) error stop 'not a number'
    r_error = max(r_error, abs(r(:, i) - host_r)/spacing(host_r))
    c_error = max(c_error, abs(c(:, i) - host_c)/spacing(abs(host_c)))
  end do
  print '(a, *(1x, i0))', 'real:', ceiling(min(r_error, 1e9_WP))
  print '(a, *(1x, i0))', 'complex:', ceiling(min(c_error, 1e9_WP))
  if (any(r_error > 16) .or. any(c_error > 16)) error stop 'inaccurate'
end program
