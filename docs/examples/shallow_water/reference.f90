! The same model on the host, without tiles or directives.
module reference
  use grid
  implicit none
  private
  public :: run_reference

contains

  ! Returns the last heights, and the height of one cell after each step.
  subroutine run_reference(cell, eta, tide)
    integer, intent(in) :: cell(2)
    real(dp), intent(out) :: eta(nx, ny), tide(:)
    real(dp), dimension(nx, ny) :: u, v, f, h, new_u, new_v
    real(dp) :: time, dt
    integer :: i, j, step

    eta = reshape([((mound(i, j), i = 1, nx), j = 1, ny)], [nx, ny])
    u = 0
    v = 0
    f = spread(coriolis, 1, nx)
    time = 0
    do step = 1, size(tide)
      h = depth(:, 1:ny) + eta
      dt = 0.5_dp * dx / maxval(sqrt(gravity * h) + abs(u) + abs(v))
      new_u = mean(u) + dt * (spread(wind_at(time), 1, nx) + f * v - gravity * slope(eta, 1))
      new_v = mean(v) - dt * (f * u + gravity * slope(eta, 2))
      eta = mean(eta) - dt * (slope(h * u, 1) + slope(h * v, 2))
      u = new_u
      v = new_v
      time = time + dt
      tide(step) = eta(cell(1), cell(2))
    end do
  end subroutine

  pure function mean(a)
    real(dp), intent(in) :: a(nx, ny)
    real(dp) :: mean(nx, ny)

    mean = (cshift(a, -1, 1) + cshift(a, 1, 1) + cshift(a, -1, 2) + cshift(a, 1, 2)) / 4
  end function

  pure function slope(a, direction)
    real(dp), intent(in) :: a(nx, ny)
    integer, intent(in) :: direction
    real(dp) :: slope(nx, ny)

    slope = (cshift(a, 1, direction) - cshift(a, -1, direction)) / (2 * dx)
  end function

end module
