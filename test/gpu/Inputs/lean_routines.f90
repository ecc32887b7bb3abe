module lean_routines
  use omp_lib
  implicit none
contains
  real(8) function blend(x, weight)
    !$omp declare target
    real(8), intent(in) :: x(3), weight
    blend = weight*exp(x(1)) + (1 - weight)*(x(2) + x(3))
  end function

  integer function level_of_caller()
    !$omp declare target
    level_of_caller = omp_get_level()
  end function
end module
