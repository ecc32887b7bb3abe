! Flang defines __x86_64__ for the host and not for a GPU, so the two can have
! different versions of a region. The device follows the host's parameters.
! DEFINE: %{flang} = flang -cpp -fopenmp -fopenmp-version=52 --offload-arch=sm_90 %s
! RUN: ferry --simulate %{flang} -o %t && %run %t | grep -x PASS
! RUN: ferry --simulate --optimize %{flang} -O2 -o %t && %run %t | grep -x PASS
! RUN: not ferry --simulate %{flang} -DLACKING -c -o %t.o 2>&1 | FileCheck %s --check-prefix=LACKING
! RUN: not ferry --simulate %{flang} -DAMBIGUOUS -c -o %t.o 2>&1 | FileCheck %s --check-prefix=AMBIGUOUS
! RUN: not ferry --simulate %{flang} -DRETYPED -c -o %t.o 2>&1 | FileCheck %s --check-prefix=RETYPED
module regions
contains
  subroutine fewer_and_reordered(a, b, extra, n, fixed)
    integer :: a(:), extra(:), n, fixed(n)
    integer, pointer :: b(:)
    !$omp target
#ifdef __x86_64__
    a(1) = extra(1) + b(1) + n + fixed(n)
#else
    b(2) = n + a(2) + fixed(n)
#endif
    !$omp end target
  end subroutine

  ! The optimiser sees a kernel that only reads the descriptor.
  subroutine repointed_on_device(p, other, seen)
    integer, pointer :: p(:)
    integer, target :: other(:)
    integer :: seen, i
    !$omp target teams distribute parallel do num_teams(1) map(tofrom: seen)
    do i = 1, 1
#ifdef __x86_64__
      seen = p(1) + other(1)
#else
      block
        integer, pointer :: old(:)
        old => p
        p => other(2:)
        seen = p(1) + size(p)
        p => old
      end block
#endif
    end do
  end subroutine

  subroutine refused(a, n, m, x, y)
    integer :: a(:), n, m, x(n), y(m)
#if defined(RETYPED) && !defined(__x86_64__)
    complex(8) :: z
#else
    real :: z
#endif
    z = 1
    ! LACKING: preprocessed.f90:[[@LINE+3]]:{{[0-9]+}}: error: the device's version of this target needs 'm', which the host does not pass
    ! AMBIGUOUS: preprocessed.f90:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}} needs a variable without a name, {{.*}} cannot be told from others
    ! RETYPED: preprocessed.f90:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} needs 'z', which the host passes in another form
    !$omp target
    a(1) = x(1) + int(z)
#if defined(LACKING) && !defined(__x86_64__)
    a(1) = m
#elif defined(AMBIGUOUS) && defined(__x86_64__)
    a(1) = y(1)
#endif
    !$omp end target
  end subroutine
end module

program preprocessed
  use regions
  integer, target :: a(3) = [1, 2, 3], extra(1) = 0, fixed(2) = [10, 20]
  integer, pointer :: b(:)
  integer :: seen
  allocate (b(2), source=0)
  !$omp target data map(tofrom: b)
  call fewer_and_reordered(a, b, extra, 2, fixed)
  !$omp end target data
  if (any(b /= [0, 24])) error stop 1
  call repointed_on_device(b, a, seen)
  if (seen /= 4 .or. size(b) /= 2) error stop 2
  print '(a)', 'PASS'
end program
