! Assumed-shape dummies and associate names with gaps, or running backwards, are mapped and updated element for element.
program strided_dummies
  implicit none
  integer :: a(6,5), want(6,5), v(9), i, j
  a = reshape([(i, i = 1, 30)], [6, 5]); want = a
  call double(a(2:5:2, 2:4)); want(2:5:2, 2:4) = 2*want(2:5:2, 2:4)
  call double(a(2:3, 1:5:2)); want(2:3, 1:5:2) = 2*want(2:3, 1:5:2)
  call double(a(6:1:-2, 5:4:-1)); want(6:1:-2, 5:4:-1) = 2*want(6:1:-2, 5:4:-1)
  if (any(a /= want)) error stop 1
  !$omp target data map(to: a)
  a = 0
  call fetch(a(2:4, 1:5:2))
  call fetch(a(6:6, 5:1:-3))
  !$omp end target data
  do j = 1, 5
    do i = 1, 6
      if (a(i,j) /= merge(want(i,j), 0, (i >= 2 .and. i <= 4 .and. mod(j, 2) == 1) .or. (i == 6 .and. mod(j, 3) == 2))) &
        error stop 2
    end do
  end do
  v = 7
  call overwrite(v(5:4))
  if (any(v /= 7)) error stop 3
  call associate_names
  print '(a)', 'PASS'
contains
  ! These have gaps too, though their shapes are constant.
  subroutine associate_names
    type item
      character(3) :: text
      integer, allocatable :: list(:)
    end type
    type(item) :: items(4)
    a = 0; items(3)%list = [1, 2]
    associate(row => a(2, :), corners => a(6:1:-5, 1:5:4), odd => items(::2), texts => items%text)
      !$omp target
      row(5) = 1; odd(2)%list(1) = 5
      !$omp end target
      !$omp target enter data map(to: corners)
      !$omp target
      corners(1, 2) = 3; corners(2, 1) = 4; texts(4) = 'end'
      !$omp end target
      !$omp target update from(corners(:, 2))
      if (a(6, 5) /= 3 .or. sum(a) /= 4) error stop 4
      !$omp target exit data map(from: corners)
    end associate
    if (a(2, 5) /= 1 .or. a(1, 1) /= 4 .or. items(3)%list(1) /= 5 .or. items(4)%text /= 'end') error stop 5
  end subroutine
  subroutine double(x)
    integer :: x(:,:), p, q
    !$omp target
    do q = 1, size(x, 2)
      do p = 1, size(x, 1)
        x(p,q) = 2*x(p,q)
      end do
    end do
    !$omp end target
  end subroutine
  subroutine fetch(x)
    integer :: x(:,:)
    !$omp target update from(x)
  end subroutine
  subroutine overwrite(x)
    integer :: x(:), p
    !$omp target map(from: x)
    do p = 1, size(x)
      x(p) = 0
    end do
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
