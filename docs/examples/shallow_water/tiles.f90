! The basin is cut into tiles of whole rows. A tile's data stay on the device for the whole run.
module tiles
  use grid, only: dp, nx, ny, mound
  implicit none

  integer, parameter :: tile_count = 3, rows = ny / tile_count

  ! The surface's height and the velocity. Rows 0 and rows + 1 are the halo: they are
  ! copies of the neighbouring tiles' edges.
  type :: state_t
    real(dp), allocatable :: eta(:, :), u(:, :), v(:, :)
  end type

  type :: fluxes_t
    real(dp), allocatable :: x(:, :), y(:, :)
  end type

  type :: tile_t
    integer :: offset  ! Row j of the tile is row offset + j of the basin.
    type(state_t), pointer :: now, next
    type(fluxes_t) :: flux
  end type

contains

  subroutine create_tile(tile, offset)
    type(tile_t), intent(out) :: tile
    integer, intent(in) :: offset
    integer :: i, j

    tile%offset = offset
    allocate (tile%now, tile%next)
    call create_state(tile%now)
    call create_state(tile%next)
    call create_fluxes(tile%flux)

    do j = 1, rows
      tile%now%eta(:, j) = [(mound(i, offset + j), i = 1, nx)]
    end do
    tile%now%u = 0
    tile%now%v = 0
    call send_rows(tile%now, 1, rows)
  end subroutine

  subroutine create_state(state)
    type(state_t), intent(inout) :: state

    allocate (state%eta(nx, 0:rows + 1), state%u(nx, 0:rows + 1), state%v(nx, 0:rows + 1))
    !$omp target enter data map(alloc: state, state%eta, state%u, state%v)
  end subroutine

  subroutine create_fluxes(flux)
    type(fluxes_t), intent(inout) :: flux

    allocate (flux%x(nx, 0:rows + 1), flux%y(nx, 0:rows + 1))
    !$omp target enter data map(alloc: flux, flux%x, flux%y)
  end subroutine

  ! Brings back the current state, and removes the tile from the device.
  subroutine unmap_tile(tile)
    type(tile_t), intent(inout) :: tile

    call unmap_parts(tile%now, tile%next, tile%flux)
  end subroutine

  subroutine unmap_parts(now, next, flux)
    type(state_t), intent(inout) :: now, next
    type(fluxes_t), intent(inout) :: flux

    !$omp target exit data map(from: now, now%eta, now%u, now%v)
    !$omp target exit data map(delete: next, next%eta, next%u, next%v, flux, flux%x, flux%y)
  end subroutine

  subroutine send_rows(state, first, last)
    type(state_t), intent(in) :: state
    integer, intent(in) :: first, last

    !$omp target update to(state%eta(:, first:last), state%u(:, first:last), state%v(:, first:last))
  end subroutine

  subroutine fetch_rows(state, first, last)
    type(state_t), intent(inout) :: state
    integer, intent(in) :: first, last

    !$omp target update from(state%eta(:, first:last), state%u(:, first:last)) &
    !$omp& from(state%v(:, first:last))
  end subroutine

  ! Both time levels are on the device already, so the swap moves no data.
  subroutine swap_levels(tile)
    type(tile_t), intent(inout) :: tile
    type(state_t), pointer :: old

    old => tile%now
    tile%now => tile%next
    tile%next => old
  end subroutine

end module
