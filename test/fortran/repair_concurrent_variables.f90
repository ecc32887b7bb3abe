! The variables of an offloaded do concurrent behave as they do on the host, also within kernels.
! RUN: ferry flang -fopenmp -fdo-concurrent-to-openmp=device -module-dir %t.modules %{flang-device} %s -o %t
! RUN: %run %t | grep -x PASS
module loops
  implicit none
  integer, parameter :: n = 100
  type finder
  contains
    procedure, nopass :: find
  end type
contains
  pure subroutine find(x, i, place)
    !$omp declare target
    integer, intent(in) :: x, i
    integer, intent(inout) :: place
    if (x == 77) place = i
  end subroutine

  ! One iteration defines each scalar, and none does so by a plain assignment.
  subroutine lasting_scalars(wanted)
    integer :: wanted, i, place, named, turn
    complex :: z
    logical :: is_found
    place = -1; named = -1; turn = -1; z = (0, 0); is_found = .false.
    do concurrent (i = 1:n)
      call find(i + 1, i, place)
      if (i == wanted) z%im = i
      associate (other => named, flag => is_found)
        if (i == 9) other = i
        if (i == 10) flag = .true.
      end associate
      if (i == 11) then
        do turn = 1, 5
        end do
      end if
    end do
    if (place /= 76 .or. z /= (0, 8) .or. named /= 9 .or. turn /= 6 .or. .not. is_found) error stop 1
  end subroutine

  ! The callee is out of sight. It reads a literal and a scalar whose resident copy is stale, and
  ! defines one that had no value.
  subroutine unknown_callee(object, literal, place, absent)
    class(finder), intent(in) :: object
    integer :: literal, i, stale, unset, a(n)
    integer, value :: place
    integer, optional :: absent
    stale = 0; a = 0
    !$omp target data map(to: stale)
    stale = 77
    do concurrent (i = 1:n)
      call object%find(stale, literal, a(i))
      call object%find(i, i, place)
      call object%find(i, 0, unset)
      if (present(absent)) call object%find(i, i, absent)
    end do
    !$omp end target data
    if (any(a /= literal) .or. place /= 77 .or. unset /= 0) error stop 8
  end subroutine

  integer function optionals(factor, terms, last) result(total)
    integer, optional :: factor, terms(:), last
    integer :: i, a(n)
    do concurrent (i = 1:n)
      a(i) = 1
      if (present(factor)) a(i) = factor
      if (present(terms)) a(i) = a(i) + terms(i)
      if (present(last) .and. i == n) last = i
    end do
    total = sum(a)
  end function

  subroutine defaults
    type tally
      integer :: count = 0
    end type
    type(tally) :: own
    integer :: i, a(n)
    do concurrent (i = 1:n) local(own)
      own%count = own%count + 1
      a(i) = own%count
    end do
    if (any(a /= 1)) error stop 2
  end subroutine

  pure integer function tenfold(x)
    integer, intent(in) :: x
    integer :: k, parts(4)
    do concurrent (k = 1:4)
      parts(k) = x*k
    end do
    tenfold = sum(parts)
  end function

  subroutine nested
    integer :: i, j, total, a(n)
    do concurrent (i = 1:n)
      a(i) = tenfold(i)
    end do
    if (sum(a) /= 50500 .or. tenfold(2) /= 20) error stop 3
    !$omp target teams distribute parallel do private(total)
    do i = 1, n
      total = 0
      do concurrent (j = 1:8) reduce(+: total)
        total = total + i*j
      end do
      a(i) = total
    end do
    if (sum(a) /= 36*5050) error stop 4
  end subroutine
end module

program repair_concurrent_variables
  use loops
  implicit none
  integer :: last, terms(2*n)
  call lasting_scalars(8)
  last = 0; terms = 3
  if (optionals() /= n .or. optionals(2) /= 2*n) error stop 5
  if (optionals(terms=terms(::2), last=last) /= 4*n) error stop 6
  if (last /= n) error stop 7
  call unknown_callee(finder(), 5, 0)
  call unknown_callee(finder(), 5, 0, last)
  if (last /= 77) error stop 9
  call defaults
  call nested
  print '(a)', 'PASS'
end program
