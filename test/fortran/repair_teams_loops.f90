! A teams loop keeps its threads when it calls procedures that start none, and a firstprivate
! array is each thread's own as soon as one changes it.
module steps
  implicit none
contains
  subroutine bump(x)
    integer :: x
    x = x + nint(1.2)
  end subroutine

  subroutine fill(row)
    integer :: row(:), j
    !$omp loop bind(parallel)
    do j = 1, size(row)
      row(j) = row(j) + 1
    end do
  end subroutine
end module

program repair_teams_loops
  use steps
  implicit none
  integer :: a(300), rows(7, 40), bins(3), w(3), i, t, total
  integer, allocatable :: v(:)

  a = 1; total = 5; bins = 0
  !$omp target teams loop private(t) reduction(+: total, bins)
  do i = 1, 300
    t = a(i)
    call bump(t)
    a(i) = t
    total = total + t
    bins(modulo(i, 3) + 1) = bins(modulo(i, 3) + 1) + nint(real(t))
  end do
  if (any(a /= 2) .or. total /= 605 .or. any(bins /= 200)) error stop 1

  rows = 0
  !$omp target teams loop
  do i = 1, 40
    call fill(rows(:, i))
  end do
  if (any(rows /= 1)) error stop 2

  w = [1, 2, 3]; v = [10, 20]
  !$omp target teams distribute parallel do firstprivate(w, v)
  do i = 1, 300
    w(2) = i
    a(i) = w(1) + w(2) + v(2)
  end do
  if (any(a /= [(21 + i, i=1, 300)]) .or. w(2) /= 2) error stop 3

  !$omp target firstprivate(w)
  call bump(w(1))
  !$omp parallel do firstprivate(w)
  do i = 1, 300
    a(i) = w(1)
  end do
  !$omp end target
  if (any(a /= 2) .or. w(1) /= 1) error stop 4
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
