! Right programs that come close to a mistake. The sanitizer must say nothing.
! RUN: ferry --sanitize %flang %{flang-device} %s -o %t
! RUN: %run %t 2>&1 | FileCheck %s --match-full-lines --implicit-check-not={{.}}
! CHECK: PASS
module right
  use omp_lib
  implicit none
  type padded
    logical(1) :: flag
    real(8) :: value
  end type
  type levels
    real, pointer :: now(:), next(:)
  end type
contains
  subroutine require(holds, number)
    logical :: holds
    integer :: number
    if (.not. holds) error stop number
  end subroutine

  ! Columns and rows travel while the interior is computed, and the corners never do.
  subroutine halos
    integer, parameter :: n = 6
    integer :: u(0:n + 1, 0:n + 1), w(n, n), i, j, step
    !$omp target data map(alloc: u) map(from: w)
    do step = 1, 2
      !$omp target teams distribute parallel do collapse(2) num_teams(1)
      do j = 1, n
        do i = 1, n
          u(i, j) = step
        end do
      end do
      !$omp target nowait depend(out: w)
      w(2:n - 1, 2:n - 1) = 4*u(2:n - 1, 2:n - 1)
      !$omp end target
      !$omp target update from(u(1:n, 1), u(1:n, n), u(1, 1:n), u(n, 1:n))
      u(1:n, 0) = u(1:n, n); u(1:n, n + 1) = u(1:n, 1)
      u(0, 1:n) = u(n, 1:n); u(n + 1, 1:n) = u(1, 1:n)
      !$omp target update to(u(1:n, 0), u(1:n, n + 1), u(0, 1:n), u(n + 1, 1:n))
      !$omp target depend(inout: w)
      w = u(0:n - 1, 1:n) + u(2:n + 1, 1:n) + u(1:n, 0:n - 1) + u(1:n, 2:n + 1)
      !$omp end target
    end do
    !$omp end target data
    call require(all(w == 8), 1)
  end subroutine

  ! Each side has its own elements, which share four bytes.
  subroutine neighbours
    integer(1) :: bytes(7)
    integer :: got
    bytes = 0
    !$omp target data map(to: bytes(2:7))
    bytes(1) = 1; bytes(3) = 3
    !$omp target
    bytes(2) = 2; bytes(7) = 7
    !$omp end target
    call require(bytes(1) + bytes(3) + bytes(4) + bytes(6) == 4, 2)
    !$omp target update from(bytes(2:2))
    !$omp target update to(bytes(3:3))
    !$omp target map(from: got)
    got = bytes(2) + bytes(3) + bytes(4) + bytes(7)
    !$omp end target
    !$omp end target data
    call require(got == 12 .and. bytes(2) == 2, 3)
  end subroutine

  subroutine padding
    type(padded) :: a(2), b(2)
    !$omp target map(from: a, b)
    a(1)%flag = .true.; a(1)%value = 1
    a(2) = a(1)
    b = a
    !$omp end target
    a = b
    call require(a(2)%value == 1, 4)
  end subroutine

  ! Both sides compute the same values, so neither needs a copy.
  subroutine twice
    real :: a(4), got
    a = 0
    !$omp target data map(to: a)
    a = 5
    !$omp target
    a = 5
    !$omp end target
    call require(sum(a) == 20, 5)
    a(1) = 5
    !$omp target map(from: got)
    got = a(1)
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine masked
    real :: a(4), inside
    logical :: is_inner(4)
    is_inner = [.false., .true., .true., .false.]
    !$omp target map(from: a, inside)
    a(2:3) = 1
    inside = sum(pack(a, is_inner))
    !$omp end target
    call require(sum(a, mask=is_inner) == inside .and. sum(pack(a, is_inner)) == 2, 6)
    call require(findloc(a, 1., dim=1, mask=is_inner) == 2 .and. sum(a, mask=.false.) == 0, 6)
  end subroutine

  ! The runtime writes values that the host had before, or reads none.
  subroutine by_the_runtime
    type counter
      integer :: n = 0
    end type
    type(counter) :: c
    character(8) :: text
    integer :: a(4), length
    text = 'ab'; a = 1
    !$omp target data map(to: c, text, a)
    !$omp target
    c%n = 4; text = 'xxxxxxxx'; a = 2
    !$omp end target
    call reset(c)
    write (text, '(a)') 'ab'
    inquire (iolength=length) a
    call require(c%n == 0 .and. text == 'ab' .and. length == 16, 30)
    !$omp end target data
  contains
    subroutine reset(x)
      class(counter), intent(out) :: x
    end subroutine
  end subroutine

  ! The two halves meet within four bytes.
  subroutine short_halves
    integer(2) :: h(10)
    !$omp target data map(from: h)
    !$omp target nowait
    h(1:5) = 1
    !$omp end target
    !$omp target nowait
    h(6:10) = 2
    !$omp end target
    !$omp taskwait
    !$omp end target data
    call require(sum(h) == 15, 31)
  end subroutine

  ! Work space is thrown away, and its memory is used again.
  subroutine work_space(n)
    integer :: n
    real :: fixed(4), automatic(n)
    real, allocatable :: heap(:)
    character(8) :: line
    allocate (heap(n))
    line = '0 0 0 0'
    read (line, *) fixed
    automatic = fixed; heap = automatic
    !$omp target map(to: fixed, automatic, heap)
    fixed = fixed + 1; automatic = automatic + 1; heap = heap + 1
    !$omp end target
  end subroutine

  subroutine swaps
    type(levels) :: t
    real, pointer :: old(:)
    integer :: step
    allocate (t%now(4), t%next(4), source=0.0)
    !$omp target enter data map(to: t%now) map(alloc: t%next)
    do step = 1, 3
      !$omp target map(t%now, t%next)
      t%next = t%now + 1
      !$omp end target
      old => t%now; t%now => t%next; t%next => old
    end do
    !$omp target exit data map(from: t%now) map(delete: t%next)
    call require(all(t%now == 3), 7)
    deallocate (t%now, t%next)
  end subroutine

  subroutine two_devices
    integer :: a(8), d
    a = 0
    do d = 0, 1
      !$omp target enter data map(to: a) device(d)
    end do
    do d = 0, 1
      !$omp target device(d) nowait
      a(4*d + 1:4*d + 4) = a(4*d + 1:4*d + 4) + d + 1
      !$omp end target
    end do
    !$omp taskwait
    do d = 0, 1
      !$omp target update from(a(4*d + 1:4*d + 4)) device(d)
      !$omp target exit data map(delete: a) device(d)
    end do
    call require(sum(a) == 12, 8)
  end subroutine

  ! Threads map their own columns, and wait in each way that there is.
  subroutine threads
    integer :: a(3, 0:3), shared(3), t, round
    a = 0; shared = 1
    !$omp parallel num_threads(4) private(t, round)
    t = omp_get_thread_num()
    do round = 1, 30
      !$omp taskgroup
      !$omp target map(a(:, t)) map(to: shared) nowait
      a(:, t) = a(:, t) + shared
      !$omp end target
      !$omp end taskgroup
      a(1, t) = a(1, t) + 1
    end do
    !$omp barrier
    !$omp single
    !$omp task
    !$omp target map(shared) nowait
    shared = 2
    !$omp end target
    !$omp end task
    !$omp end single
    call require(shared(1) == 2, 9)
    !$omp target map(a(:, t), shared) nowait
    a(3, t) = shared(1) - 2
    !$omp end target
    !$omp end parallel
    call require(all(a(1, :) == 60) .and. all(a(3, :) == 0), 10)
  end subroutine

  ! Both map all of both arrays, and copy them back.
  subroutine halves
    integer :: a(4), b(4), k
    a = 0; b = 1
    do k = 1, 3, 2
      !$omp target nowait
      a(k:k + 1) = b(k:k + 1)
      !$omp end target
    end do
    call require(b(1) == 1, 12)
    !$omp taskwait
  end subroutine

  ! There are more of these than the sanitizer keeps pending.
  subroutine chain
    integer :: count, step
    count = 0
    do step = 1, 100
      !$omp target map(count) nowait depend(inout: count)
      count = count + 1
      !$omp end target
    end do
    !$omp task depend(in: count) shared(count)
    call require(count == 100, 11)
    !$omp end task
    !$omp taskwait
  end subroutine
end module

program main
  use right
  call halos
  call neighbours
  call padding
  call twice
  call masked
  call by_the_runtime
  call short_halves
  call work_space(4)
  call work_space(4)
  call swaps
  call two_devices
  call threads
  call halves
  call chain
  print '(a)', 'PASS'
end program
