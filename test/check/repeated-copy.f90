! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

module kernels
contains
  subroutine step(a, n)
    real :: a(n)
    ! remark: 'z' is copied on every turn of the loop on line ... 'target data map(tofrom: z)'
    !$omp target teams distribute parallel do map(tofrom: a)
    do i = 1, n
      a(i) = a(i) + 1
    end do
  end subroutine

  subroutine shaped(a, turns)
    real :: a(:)
    integer :: turns
    do k = 1, turns
      ! remark: 'a' is copied on every turn of the loop on line @-2
      !$omp target
      a(1) = a(1) + 1
      !$omp end target
    end do
  end subroutine

  subroutine needs_its_copies()
    real :: touched(100), columns(100, 10), rare(100), held(100), restored(100)
    do k = 1, 10
      touched(1) = k
      !$omp target map(to: touched, restored) map(from: columns(:, k))
      restored(1) = restored(1) + touched(1)
      columns(1, k) = restored(1)
      !$omp end target
      if (k == 5) then
        !$omp target map(tofrom: rare)
        rare(1) = 1
        !$omp end target
      end if
    end do
    !$omp target data map(held)
    do k = 1, 10
      !$omp target map(tofrom: held)
      held(1) = k
      !$omp end target
    end do
    !$omp end target data
  end subroutine
end module

program main
  use kernels
  real :: x(100), z(100), error
  real, allocatable :: y(:)
  allocate(y(100))
  x = 1
  do k = 1, 10
    ! remark: 'x' is copied on every turn of the loop on line @-3; put 'target data map(to: x)' around the loop [repeated-copy]
    ! remark: 'y' ... 'target data map(tofrom: y)'
    !$omp target teams distribute parallel do map(to: x) map(from: y)
    do i = 1, 100
      y(i) = x(i)
    end do
    !$omp target map(to: y) map(from: error)
    error = y(1)
    !$omp end target
    if (error < 0) exit
  end do
  do k = 1, 10
    call step(z, 100)
  end do
  print *, y, z
end program

! A region around the loop would keep the data from the host, or from the other device.
subroutine other_places(a, b)
  real :: a(100), b(100)
  do k = 1, 10
    !$omp target map(a, b)
    a(1) = a(1) + b(1); b(1) = 0
    !$omp end target
    !$omp target map(a) if(k > 5)
    a(1) = 2*a(1)
    !$omp end target
    !$omp target map(b) device(1)
    b(1) = b(1) + 1
    !$omp end target
  end do
end subroutine
