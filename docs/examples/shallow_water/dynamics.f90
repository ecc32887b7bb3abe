! One Lax-Friedrichs step of the rotating shallow-water equations, without the advection
! of momentum. The kernels are deferred, so those of different tiles may overlap.
! With `present`, a missing `target enter data` stops the program instead of slowing it down.
module dynamics
  use grid
  use tiles
  implicit none
  private
  public :: advance

contains

  subroutine advance(basin, dt)
    type(tile_t), intent(inout) :: basin(:)
    real(dp), intent(in) :: dt
    integer :: t

    do t = 1, size(basin)
      call start_fluxes(basin(t)%now, basin(t)%flux, basin(t)%offset)
      call start_step(basin(t)%now, basin(t)%flux, basin(t)%next, basin(t)%offset, dt)
    end do
    !$omp taskwait
    do t = 1, size(basin)
      call swap_levels(basin(t))
    end do
  end subroutine

  subroutine start_fluxes(now, flux, offset)
    type(state_t), intent(in) :: now
    type(fluxes_t), intent(inout) :: flux
    integer, intent(in) :: offset
    integer :: i, j

    !$omp target teams distribute parallel do collapse(2) nowait depend(out: flux) &
    !$omp& map(present, alloc: now, flux, depth)
    do j = 0, rows + 1
      do i = 1, nx
        flux%x(i, j) = (depth(i, offset + j) + now%eta(i, j)) * now%u(i, j)
        flux%y(i, j) = (depth(i, offset + j) + now%eta(i, j)) * now%v(i, j)
      end do
    end do
  end subroutine

  subroutine start_step(now, flux, next, offset, dt)
    type(state_t), intent(in) :: now
    type(fluxes_t), intent(in) :: flux
    type(state_t), intent(inout) :: next
    integer, intent(in) :: offset
    real(dp), intent(in) :: dt
    integer :: i, j, east, west

    !$omp target teams distribute parallel do collapse(2) private(east, west) &
    !$omp& nowait depend(in: flux) map(present, alloc: now, flux, next, coriolis, wind)
    do j = 1, rows
      do i = 1, nx
        east = merge(1, i + 1, i == nx)
        west = merge(nx, i - 1, i == 1)
        next%eta(i, j) = mean(now%eta, west, i, east, j) - dt / (2 * dx) &
          * (flux%x(east, j) - flux%x(west, j) + flux%y(i, j + 1) - flux%y(i, j - 1))
        next%u(i, j) = mean(now%u, west, i, east, j) + dt * (wind(offset + j) &
          + coriolis(offset + j) * now%v(i, j) &
          - gravity * (now%eta(east, j) - now%eta(west, j)) / (2 * dx))
        next%v(i, j) = mean(now%v, west, i, east, j) - dt * (coriolis(offset + j) * now%u(i, j) &
          + gravity * (now%eta(i, j + 1) - now%eta(i, j - 1)) / (2 * dx))
      end do
    end do
  end subroutine

  ! The mean of a cell's four neighbours.
  pure real(dp) function mean(field, west, i, east, j)
    !$omp declare target
    real(dp), intent(in) :: field(nx, 0:rows + 1)
    integer, intent(in) :: west, i, east, j

    mean = (field(west, j) + field(east, j) + field(i, j - 1) + field(i, j + 1)) / 4
  end function

end module
