! Checks per-thread scratch arrays of run-time size: one in a private clause, one automatic in a device routine.
module columns
  implicit none
contains
  subroutine reverse(levels, v)
    !$omp declare target
    integer, intent(in) :: levels
    integer, intent(inout) :: v(levels)
    integer :: keep(levels), l
    do l = 1, levels
      keep(l) = v(levels + 1 - l)
    end do
    do l = 1, levels
      v(l) = keep(l)
    end do
  end subroutine
  subroutine sweep(levels, width, field)
    integer, intent(in) :: levels, width
    integer, intent(inout) :: field(levels,width)
    integer :: work(levels), c, l
    !$omp target teams distribute parallel do private(work, l) map(tofrom: field)
    do c = 1, width
      do l = 1, levels
        work(l) = 1000*c + l
      end do
      call reverse(levels, work)
      do l = 1, levels
        field(l,c) = work(l)
      end do
    end do
  end subroutine
end module
program runtime_scratch
  use columns
  implicit none
  integer :: field(37,500), c, l
  field = 0
  call sweep(37, 500, field)
  if (any(field /= reshape([((1000*c + 38 - l, l = 1, 37), c = 1, 500)], [37,500]))) stop 1
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
