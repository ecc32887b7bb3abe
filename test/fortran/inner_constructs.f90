! Synchronisation, lastprivate, loop, array syntax and I/O within kernels.
program inner_constructs
  implicit none
  integer :: c, last, i, j, m(4,3)
  character(8) :: text
  real, allocatable :: a(:), b(:)
  c = 0; a = [1, 2, 3]; b = a
  !$omp target parallel num_threads(3) map(tofrom: c, last)
  !$omp critical
  c = c + 1
  !$omp end critical
  !$omp barrier
  !$omp single
  c = 10*c
  !$omp end single
  !$omp do lastprivate(last) schedule(dynamic)
  do i = 1, 9
    last = i*i
  end do
  !$omp end target parallel
  if (c /= 30 .or. last /= 81) error stop 1
  !$omp target teams loop collapse(2) map(from: m)
  do j = 1, 3
    do i = 1, 4
      m(i,j) = i + 10*j
    end do
  end do
  if (m(4,3) /= 34 .or. m(1,2) /= 21) error stop 2
  !$omp target map(from: text)
  a(:) = 2*b + sum(b)
  write (text, '(i0)') nint(a(3))
  !$omp end target
  if (text /= '12') error stop 3
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
