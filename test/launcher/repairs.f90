! Ferry repairs only target constructs: teams on the host stay as flang makes them.
! RUN: %stock-bin/flang -fc1 -emit-hlfir -fopenmp -cpp %s -o %t.stock
! RUN: ferry flang -fc1 -emit-hlfir -fopenmp -cpp %s -o %t.ferry
! RUN: cmp %t.stock %t.ferry

! In a target, the host and the device get the same repair, once.
! RUN: ferry flang -fc1 -emit-hlfir -fopenmp -cpp -DOFFLOAD %s -o - | FileCheck %s
! RUN: ferry flang -fc1 -emit-hlfir -fopenmp -fopenmp-is-target-device -cpp -DOFFLOAD %s -o - | FileCheck %s
! CHECK: omp.teams
! CHECK-NEXT: fir.alloca i32
! CHECK-NOT: fir.alloca
! CHECK: omp.distribute

subroutine rows(a, w, word)
  integer :: a(8, 8), w(8), i, k
  character(4) :: word
#ifdef OFFLOAD
  !$omp target
#endif
  !$omp teams distribute
  do i = 1, 8
    do k = 1, 8
      a(k, i) = k
    end do
  end do
#ifdef OFFLOAD
  !$omp end target
#endif
  !$omp parallel firstprivate(w) private(word)
  word = 'none'
  do concurrent (i = 1:8) local(k)
    k = i
    w(i) = k
  end do
  !$omp end parallel
end subroutine
