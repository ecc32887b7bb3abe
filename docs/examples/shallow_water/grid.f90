! The basin, which is periodic in both directions, and the arrays that all its tiles read.
module grid
  use, intrinsic :: iso_c_binding, only: dp => c_double
  implicit none

  integer, parameter :: nx = 24, ny = 24
  real(dp), parameter :: dx = 1.0e4_dp, gravity = 9.81_dp, pi = acos(-1.0_dp)

  ! Rows 0 and ny + 1 of depth repeat rows ny and 1.
  real(dp), allocatable :: depth(:, :), coriolis(:), wind(:)

contains

  subroutine create_grid()
    integer :: i, j

    allocate (depth(nx, 0:ny + 1), coriolis(ny), wind(ny))
    do j = 0, ny + 1
      do i = 1, nx
        depth(i, j) = 100 + 20 * sin(2 * pi * i / nx) * cos(2 * pi * j / ny)
      end do
    end do
    coriolis = [(1.0e-4_dp + 1.0e-6_dp * j, j = 1, ny)]
    !$omp target enter data map(to: depth, coriolis) map(alloc: wind)
  end subroutine

  subroutine unmap_grid()
    !$omp target exit data map(delete: depth, coriolis, wind)
  end subroutine

  ! The host computes the forcing, where a real model would read it from a file.
  subroutine set_wind(time)
    real(dp), intent(in) :: time

    wind = wind_at(time)
    !$omp target update to(wind)
  end subroutine

  pure function wind_at(time) result(acceleration)
    real(dp), intent(in) :: time
    real(dp) :: acceleration(ny)
    integer :: j

    acceleration = [(1.0e-4_dp * sin(2 * pi * j / ny + time / 600), j = 1, ny)]
  end function

  ! The run starts from a mound of water at rest.
  pure real(dp) function mound(i, j)
    integer, intent(in) :: i, j

    mound = 2 * exp(-((i - 8)**2 + (j - 10)**2) / 20.0_dp)
  end function

end module
