! Each way in which a kernel writes keeps the copy back, and so do the modifiers
! that give the map another job.
! RUN: %same-result
module helpers
  type :: list
    integer, pointer :: items(:)
  end type
  !$omp declare mapper(deep: list :: l) map(l, l%items)
contains
  subroutine set(x, from)
    integer :: x(:), from(:)
    !$omp declare target
    x(1) = from(1)
  end subroutine
end module

program writes
  use helpers
  implicit none
  integer :: called(2) = 0, input(2) = 1, earlier(2) = 0, total, counter, i, seen
  integer, target :: pointed(2) = 0
  type(list) :: l

  ! REMARK: remark: 'called' keeps its copy back: the kernel may write it
  ! REMARK: remark: 'input' is not copied back
  !$omp target map(tofrom: called, input)
  call set(called, input)
  !$omp end target
  if (called(1) /= 1) error stop 1

  ! REMARK: remark: 'pointed' keeps its copy back: the kernel may write it
  !$omp target map(tofrom: pointed)
  block
    integer, pointer :: p(:)
    p => pointed
    p(2) = 2
  end block
  !$omp end target
  if (pointed(2) /= 2) error stop 2

  total = 0
  counter = 0
  ! REMARK-DAG: remark: 'total' keeps its copy back: the kernel may write it
  ! REMARK-DAG: remark: 'counter' keeps its copy back: the kernel may write it
  !$omp target parallel do map(tofrom: total, counter) reduction(+: total)
  do i = 1, 4
    total = total + i
    !$omp atomic
    counter = counter + 1
  end do
  if (total /= 10 .or. counter /= 4) error stop 3

  !$omp target data map(to: earlier)
  !$omp target
  earlier(1) = 7
  !$omp end target
  ! REMARK: remark: 'earlier' keeps its copy back: it is present
  !$omp target map(present, tofrom: earlier) map(from: seen)
  seen = earlier(1)
  !$omp end target
  ! REMARK: remark: 'earlier' keeps its copy back: 'always'
  !$omp target map(always, tofrom: earlier) map(from: seen)
  seen = earlier(1)
  !$omp end target
  !$omp end target data

  allocate (l%items(2))
  l%items = 0
  ! REMARK: remark: 'l' keeps its copy back: it has a mapper
  !$omp target map(mapper(deep), tofrom: l)
  l%items(2) = 8
  !$omp end target
  if (l%items(2) /= 8) error stop 5
  print '(a)', 'PASS'
end program
