! Fills each tile's halo from its neighbours. The rows pass through the host, as they
! would on their way to another process.
module halo
  use tiles
  implicit none
  private
  public :: exchange_halos

contains

  subroutine exchange_halos(basin)
    type(tile_t), intent(inout) :: basin(:)
    integer :: south, north

    do south = 1, size(basin)
      north = mod(south, size(basin)) + 1
      call pass_row(basin(south)%now, rows, basin(north)%now, 0)
      call pass_row(basin(north)%now, 1, basin(south)%now, rows + 1)
    end do
  end subroutine

  subroutine pass_row(sender, edge, receiver, ghost)
    type(state_t), intent(inout) :: sender, receiver
    integer, intent(in) :: edge, ghost

    call fetch_rows(sender, edge, edge)
    receiver%eta(:, ghost) = sender%eta(:, edge)
    receiver%u(:, ghost) = sender%u(:, edge)
    receiver%v(:, ghost) = sender%v(:, edge)
    call send_rows(receiver, ghost, ghost)
  end subroutine

end module
