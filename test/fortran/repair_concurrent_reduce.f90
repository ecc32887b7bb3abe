! The results of reduce on an offloaded do concurrent come back, and start from the host's values.
! Its other scalars are each iteration's own.
program repair_concurrent_reduce
  implicit none
  real(8) :: a(40), dot
  complex(8) :: z
  integer :: i, j, top, pairs
  logical :: found
  type preset
    integer :: start = 9
  end type
  type(preset) :: record
  integer :: counts(400), odd, place
  integer, allocatable :: bins(:)
  a = 2; dot = 1; z = (1, 1); top = 0; found = .false.; pairs = 0
  do concurrent (i = 1:40) reduce(+: dot, z) reduce(max: top) reduce(.or.: found)
    dot = dot + a(i)*a(i)
    z = z + (1, 2)
    top = max(top, i)
    found = found .or. i == 17
  end do
  if (dot /= 161 .or. z /= (41, 81) .or. top /= 40 .or. .not. found) error stop 1
  do concurrent (i = 1:4, j = 1:5) reduce(+: pairs)
    pairs = pairs + 1
  end do
  if (pairs /= 20) error stop 2

  ! Here OpenMP makes the variable firstprivate in the target.
  !$omp target
  !$omp teams reduction(*: pairs)
  pairs = pairs*2
  !$omp end teams
  !$omp end target
  if (pairs /= 20) error stop 3

  ! A reduction clause has the same operator and type as the reduce before and after it.
  !$omp parallel do reduction(+: pairs)
  do i = 1, 4
    pairs = pairs + 1
  end do
  bins = [1, 1]
  do concurrent (i = 1:6) reduce(+: pairs, bins)
    pairs = pairs + 1
    bins(2) = bins(2) + 1
  end do
  if (pairs /= 30 .or. any(bins /= [1, 7])) error stop 4

  ! No clause names odd or j, and only one iteration assigns to place.
  record%start = 0; place = -1; top = 5
  do concurrent (i = 1:400) local(record)
    odd = record%start
    do j = 1, 2000
      odd = odd + mod(j, 2)
    end do
    counts(i) = odd
    if (i == 77) place = i
    if (odd < 0) top = 0
  end do
  if (any(counts /= 1009) .or. place /= 77 .or. top /= 5) error stop 5
  print '(a)', 'PASS'
end program

! RUN: ferry flang -fopenmp -fdo-concurrent-to-openmp=device %{flang-device} %s -o %t
! RUN: %run %t | grep -x PASS
