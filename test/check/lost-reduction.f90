! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang --offload-host-only -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

module sums
  real :: total
  real :: resident
  !$omp declare target(resident)
contains
  subroutine lost(a, n, s, z, all_set)
    real :: a(n), s, own
    real(8) :: most
    complex(8) :: z
    logical :: all_set
    ! warning: the result of the reduction into 's' on line @+1 is lost, because the kernel has its own copy of 's'; add 'map(tofrom: s)' to the target [lost-reduction]
    !$omp target
    !$omp teams distribute parallel do reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
    !$omp end target
    ! warning: reduction into 'total'
    ! warning: reduction into 'most'
    ! warning: reduction into 'z'
    !$omp target
    total = 0
    !$omp parallel do reduction(+: total, z) reduction(max: most)
    do i = 1, n
      total = total + a(i)
      z = z + a(i)
      most = max(most, dble(a(i)))
    end do
    !$omp end target
    ! warning: reduction into 'all_set'
    !$omp target teams
    !$omp distribute parallel do reduction(.and.: all_set)
    do i = 1, n
      all_set = all_set .and. a(i) > 0
    end do
    !$omp end target teams
    ! warning: reduction into 's'
    !$omp target
    !$omp teams loop reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
    !$omp end target
    ! warning: reduction into 's' on line @+3
    !$omp target
    a(1) = s
    do k = 1, 3
      !$omp simd reduction(+: s)
      do i = 1, n
        s = s + a(i)
      end do
    end do
    !$omp end target
    ! warning: reduction into 's'
    !$omp target parallel
    !$omp do reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
    !$omp end target parallel
    ! warning: reduction into 'own' ... give the target 'map(tofrom: own)' instead
    !$omp target firstprivate(own)
    !$omp parallel reduction(+: own)
    own = own + 1
    !$omp end parallel
    !$omp end target
    ! A data region does not make the kernel's scalar a mapped one.
    !$omp target data map(s)
    ! warning: reduction into 's'
    !$omp target
    !$omp teams reduction(+: s)
    s = s + 1
    !$omp end teams
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine comes_back(a, n, s, heap, bins)
    real :: a(n), s, bins(4)
    real, allocatable :: heap
    !$omp target teams distribute parallel do reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
    !$omp target map(tofrom: s)
    !$omp parallel do reduction(+: s, heap, bins, resident)
    do i = 1, n
      s = s + a(i)
      heap = heap + a(i)
      bins(1) = bins(1) + a(i)
      resident = resident + a(i)
    end do
    !$omp end target
    !$omp target defaultmap(tofrom: scalar)
    !$omp parallel do reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
    !$omp end target
  end subroutine

  subroutine used_in_the_kernel(a, n, s)
    real :: a(n), s
    !$omp target
    !$omp parallel do reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
    a(1) = s
    !$omp end target
    !$omp target
    do k = 1, 3
      a(k) = s
      !$omp parallel do reduction(+: s)
      do i = 1, n
        s = s + a(i)
      end do
    end do
    !$omp end target
    !$omp target
    !$omp parallel do reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
    call keep(s, a)
    !$omp end target
    !$omp target teams distribute private(s)
    do k = 1, n
      s = 0
      !$omp parallel do reduction(+: s)
      do i = 1, n
        s = s + i
      end do
      a(k) = s
    end do
  end subroutine

  subroutine keep(s, a)
    real :: s, a(1)
    !$omp declare target
    a(1) = s
  end subroutine
end module
