! Each iteration of a collapsed loop runs once, for any grid, bounds, step and kind of integer.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
module walks
  implicit none
contains
  subroutine three_loops(first, last, step, teams, threads)
    integer, intent(in) :: first(3), last(3), step(3), teams, threads
    integer :: seen(-9:9, -9:9, -9:9), wanted(-9:9, -9:9, -9:9), i, j, k
    seen = 0
    wanted = 0
    wanted(first(1):last(1):step(1), first(2):last(2):step(2), first(3):last(3):step(3)) = 1
    !$omp target teams distribute parallel do collapse(3) num_teams(teams) thread_limit(threads)
    do k = first(3), last(3), step(3)
      do j = first(2), last(2), step(2)
        do i = first(1), last(1), step(1)
          seen(i, j, k) = seen(i, j, k) + 1
        end do
      end do
    end do
    if (any(seen /= wanted)) error stop 1
    if (any(step /= 1)) return
    !$omp target teams distribute parallel do collapse(3) num_teams(teams) thread_limit(threads)
    do k = first(3), last(3)
      do j = first(2), last(2)
        do i = first(1), last(1)
          seen(i, j, k) = seen(i, j, k) + 1
        end do
      end do
    end do
    if (any(seen /= 2*wanted)) error stop 2
  end subroutine

  ! The stride leads past the largest integer, and the limit lies below the smallest.
  subroutine at_the_ends(low, threads)
    integer, value :: low, threads
    integer :: seen(0:9, 0:9), i, j
    seen = 0
    !$omp target teams distribute parallel do num_teams(2) thread_limit(threads)
    do i = low, low + 9
      seen(i - low, 0) = seen(i - low, 0) + 1
    end do
    !$omp target teams distribute parallel do collapse(2) num_teams(2) thread_limit(threads)
    do j = low, low + 9
      do i = low, low + 9
        seen(i - low, j - low) = seen(i - low, j - low) + 1
      end do
    end do
    if (any(seen(:, 0) /= 2) .or. any(seen(:, 1:) /= 1)) error stop 3
  end subroutine

  subroutine other_kinds(far)
    integer(8), value :: far
    integer(1) :: i
    integer(8) :: j, total, last
    total = 0
    !$omp target teams distribute parallel do collapse(2) num_teams(3) thread_limit(50) &
    !$omp reduction(+: total)
    do j = far, far + 4
      do i = -120_1, 120_1
        total = total + (j - far + 1)*(i + 121)
      end do
    end do
    if (total /= 15*241*121) error stop 4
    !$omp target parallel do num_threads(7) lastprivate(last) map(from: last)
    do j = 3*far, 0, -far/10
      last = j
    end do
    if (last /= 0) error stop 5
  end subroutine
end module

program interleaved_loops
  use walks
  implicit none
  integer, parameter :: grids(2, 5) = reshape([1, 1, 1, 5, 3, 7, 2, 64, 9, 33], [2, 5])
  integer :: g
  do g = 1, size(grids, 2)
    call three_loops([-3, 1, 0], [3, 5, 8], [1, 1, 1], grids(1, g), grids(2, g))
    call three_loops([2, 2, -9], [2, 2, 9], [1, 1, 1], grids(1, g), grids(2, g))
    call three_loops([1, 4, 1], [5, 3, 5], [1, 1, 1], grids(1, g), grids(2, g))
    call three_loops([9, -9, 8], [-9, 9, -7], [-2, 5, -1], grids(1, g), grids(2, g))
    call at_the_ends(huge(0) - 10, grids(2, g))
    call at_the_ends(-huge(0) - 1, grids(2, g))
  end do
  call other_kinds(10_8**12)
  print '(a)', 'PASS'
end program
