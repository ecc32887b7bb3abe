! A deferred kernel is met while earlier ones run their teams: on the CPU device,
! on the simulated GPU, and on the host of a program that finds no GPU.
! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
! RUN: ferry flang -fopenmp --offload-arch=gfx90a %s -o %t.no-gpu
! RUN: env ROCR_VISIBLE_DEVICES= timeout 60 %t.no-gpu | grep -x PASS
program nowait_many_teams
  use omp_lib
  implicit none
  integer :: a(2000, 16), round, column, i
  real(8) :: start
  a = 0
  !$omp target enter data map(to: a)
  do round = 1, 20
    do column = 1, 16
      !$omp target teams distribute parallel do nowait
      do i = 1, 2000
        a(i, column) = a(i, column) + column
      end do
      start = omp_get_wtime()
      do while (omp_get_wtime() < start + 2d-5*mod(round, 5))
      end do
    end do
    !$omp taskwait
  end do
  !$omp target exit data map(from: a)
  if (any(a /= spread([(20*column, column = 1, 16)], 1, 2000))) error stop 1
  print '(a)', 'PASS'
end program
