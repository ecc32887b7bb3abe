! Reductions over sections and elements of arrays, and over arrays of run-time size.
program repair_section_reductions
  implicit none
  integer :: bins(-2:7), wide(4000), table(6, 4), i, column
  real(8) :: sums(4, 3)
  complex, allocatable :: waves(:, :)
  logical, pointer :: seen(:)

  bins = 1
  !$omp target teams distribute parallel do simd reduction(+: bins(0:3)) map(tofrom: bins)
  do i = 1, 8
    bins(mod(i, 4)) = bins(mod(i, 4)) + 1
  end do
  !$omp target teams loop reduction(*: bins(3:4))
  do i = 1, 2
    bins(3) = bins(3)*2
  end do
  if (any(bins /= [1, 1, 3, 3, 3, 12, 1, 1, 1, 1])) error stop 1

  sums = 1; column = 3
  !$omp target parallel do simd reduction(+: sums(2, 1), sums(1, column), sums(4, 2))
  do i = 1, 8
    sums(2, 1) = sums(2, 1) + 1; sums(1, column) = sums(1, column) + 2; sums(4, 2) = sums(4, 2) + 3
  end do
  if (sums(2, 1) /= 9 .or. sums(1, 3) /= 17 .or. sums(4, 2) /= 25 .or. sum(sums) /= 60) error stop 2

  allocate(waves(0:2, -1:1), seen(5))
  waves = (1, 1); seen = .false.
  !$omp target teams distribute parallel do reduction(+: waves(:, 0)) reduction(.or.: seen(2:4)) map(seen)
  do i = 1, 9
    waves(mod(i, 3), 0) = waves(mod(i, 3), 0) + (0, 1)
    seen(3) = seen(3) .or. i == 5
  end do
  if (any(waves(:, 0) /= (1, 4)) .or. any(waves(:, 1) /= (1, 1))) error stop 3
  if (count(seen) /= 1 .or. .not. seen(3)) error stop 4

  table = 1
  call highest(table(::2, :))
  if (any(table(:, 3) /= [9, 1, 7, 1, 8, 1]) .or. sum(table) /= 45) error stop 5

  ! Only the section is on the device, and the reduction is in a routine.
  wide = 1
  !$omp target map(wide(2:3))
  call count_parities(wide, 4000)
  !$omp end target
  if (any(wide(1:4) /= [1, 6, 6, 1])) error stop 6
  print '(a)', 'PASS'
contains
  subroutine highest(a)
    integer :: a(0:, :), i
    !$omp target teams distribute reduction(max: a(:, 3))
    do i = 1, 9
      a(mod(i, 3), 3) = max(a(mod(i, 3), 3), i)
    end do
  end subroutine
  subroutine count_parities(a, n)
    integer :: n, a(n), i
    !$omp parallel do reduction(+: a(2:3)) num_threads(3)
    do i = 1, 10
      a(2 + mod(i, 2)) = a(2 + mod(i, 2)) + 1
    end do
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
