! Runs the model on the device, and compares it with the same model on the host.
program shallow_water
  use diagnostics
  use dynamics
  use grid
  use halo
  use reference
  use tiles
  implicit none

  integer, parameter :: steps = 15, gauge_i = 12, gauge_j = 5  ! The gauge is in the first tile.
  type(tile_t) :: basin(tile_count)
  real(dp) :: eta(nx, ny), tide(steps), expected_eta(nx, ny), expected_tide(steps)
  real(dp) :: time, dt, speed
  integer :: step, t

  call create_grid()
  do t = 1, tile_count
    call create_tile(basin(t), offset=(t - 1) * rows)
  end do

  time = 0
  do step = 1, steps
    speed = 0
    do t = 1, tile_count
      speed = max(speed, fastest_wave(basin(t)%now, basin(t)%offset))
    end do
    dt = 0.5_dp * dx / speed
    call set_wind(time)
    call exchange_halos(basin)
    call advance(basin, dt)
    time = time + dt
    tide(step) = height_at(basin(1)%now%eta, gauge_i, gauge_j)
  end do

  do t = 1, tile_count
    call unmap_tile(basin(t))
    eta(:, basin(t)%offset + 1:basin(t)%offset + rows) = basin(t)%now%eta(:, 1:rows)
    if (is_mapped(basin(t)%flux%x)) error stop 'a tile is left on the device'
    deallocate (basin(t)%now, basin(t)%next)
  end do
  call unmap_grid()
  if (is_mapped(depth)) error stop 'the grid is left on the device'

  call run_reference([gauge_i, gauge_j], expected_eta, expected_tide)
  print '(a, f0.1, a, f8.6, a)', 'after ', time, ' s the gauge reads ', tide(steps), ' m'
  if (.not. all(abs(eta - expected_eta) < 1.0e-10_dp)) error stop 'the heights are wrong'
  if (.not. all(abs(tide - expected_tide) < 1.0e-10_dp)) error stop 'the gauge is wrong'
  print '(a)', 'PASS'
end program
