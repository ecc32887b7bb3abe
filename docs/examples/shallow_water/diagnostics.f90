! Measures the state where it is, on the device.
module diagnostics
  use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_ptr, c_size_t
  use omp_lib, only: omp_get_default_device, omp_target_is_present
  use grid
  use tiles
  implicit none
  private
  public :: fastest_wave, height_at, is_mapped

  interface
    real(dp) function gauge_read(field, cell, device) bind(c)
      import
      type(c_ptr), value :: field
      integer(c_size_t), value :: cell
      integer(c_int), value :: device
    end function
  end interface

contains

  real(dp) function fastest_wave(state, offset) result(speed)
    type(state_t), intent(in) :: state
    integer, intent(in) :: offset
    integer :: i, j

    speed = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: speed)
    do j = 1, rows
      do i = 1, nx
        speed = max(speed, sqrt(gravity * (depth(i, offset + j) + state%eta(i, j))) &
                           + abs(state%u(i, j)) + abs(state%v(i, j)))
      end do
    end do
  end function

  real(dp) function height_at(eta, i, j)
    real(dp), intent(in), target :: eta(nx, 0:rows + 1)
    integer, intent(in) :: i, j

    !$omp target data use_device_addr(eta)
    height_at = gauge_read(c_loc(eta), int(j * nx + i - 1, c_size_t), omp_get_default_device())
    !$omp end target data
  end function

  logical function is_mapped(array)
    real(dp), intent(in), target :: array(*)

    is_mapped = omp_target_is_present(c_loc(array), omp_get_default_device()) /= 0
  end function

end module
