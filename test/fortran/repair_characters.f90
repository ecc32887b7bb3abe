! A character variable is no scalar to OpenMP, so with no clause it comes back.
! One that is only read is not copied back: it may be a literal.
program repair_characters
  implicit none
  character :: one
  character(4) :: short, kept
  character(20) :: long, passed
  character(6) :: dummy
  one = 'a'; short = 'abcd'; kept = 'kept'; long = 'a long text'; passed = 'passed'; dummy = 'dummy'
  !$omp target map(to: kept)
  one = 'A'
  short(2:2) = 'B'
  long(3:6) = 'LONG'
  kept = 'lost'
  call mark(passed)
  !$omp end target
  if (one /= 'A' .or. short /= 'aBcd' .or. long /= 'a LONG text') error stop 1
  if (passed /= '#assed' .or. kept /= 'kept') error stop 2
  call splice(dummy, 'xyz', 'a fixed literal!')
  if (dummy /= 'xyzfy') error stop 3
  call fail(long)
  if (long == 'a LONG text') error stop 4
  print '(a)', 'PASS'
contains
  subroutine mark(text)
    !$omp declare target
    character(20) :: text
    text(1:1) = '#'
  end subroutine
  ! The runtime writes the message.
  subroutine fail(message)
    character(20) :: message
    integer, allocatable :: never(:)
    integer :: status
    !$omp target
    deallocate (never, stat=status, errmsg=message)
    !$omp end target
  end subroutine
  subroutine splice(text, head, fixed)
    character(*) :: text, head
    character(16) :: fixed
    !$omp target
    text(1:3) = head(1:3)
    if (head(1:1) == 'x' .and. scan(fixed, head) == 5) text(4:4) = fixed(3:3)
    !$omp end target
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
