! A false run-time if clause runs the region on host storage and suppresses data motion; a true one offloads.
program if_false
  implicit none
  integer :: a(4)
  a = 1
  call step(.true.)
  if (any(a /= 1)) error stop 1
  call step(.false.)
  if (any(a /= 11)) error stop 2
  print '(a)', 'PASS'
contains
  subroutine step(offload)
    logical, intent(in) :: offload
    integer :: i
    !$omp target data map(to: a) if(offload)
    !$omp target teams distribute parallel do if(target: offload)
    do i = 1, 4
      a(i) = a(i) + 10
    end do
    !$omp target update from(a) if(.false.)
    !$omp end target data
  end subroutine
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
