! Device routines that wait for other threads, update a thread's own variable atomically, and have large automatic arrays.
module routines
  use omp_lib
  implicit none
contains
  subroutine step(counter, steps)
    !$omp declare target
    integer :: counter, steps(0:2), before
    before = counter
    !$omp barrier
    !$omp single
    counter = counter + 1
    !$omp end single
    steps(omp_get_thread_num()) = counter - before
  end subroutine
  subroutine deposit(total, amount)
    !$omp declare target
    real(8) :: total, amount
    !$omp atomic
    total = total + amount
  end subroutine
  real(8) function column(levels)
    !$omp declare target
    integer :: levels, l
    real(8) :: up(levels), down(levels)
    do l = 1, levels
      up(l) = l
      down(levels + 1 - l) = 2*l
    end do
    column = up(mod(7*levels, levels) + 2) + down(1)
  end function
end module

program device_routines
  use routines
  implicit none
  integer :: counter, steps(0:2), i
  real(8) :: own, common, results(40)
  counter = 5; steps = 0; common = 0
  !$omp target parallel num_threads(3) map(tofrom: counter, steps)
  call step(counter, steps)
  !$omp end target parallel
  if (any(steps /= 1)) error stop 1
  !$omp target teams distribute parallel do private(own) map(tofrom: common) map(from: results)
  do i = 1, 40
    own = 1
    call deposit(own, column(10*i))
    call deposit(common, own)
    results(i) = own
  end do
  if (any(results /= [(3 + 20*i, i = 1, 40)]) .or. common /= sum(results)) error stop 2
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
