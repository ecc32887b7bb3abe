! An offloaded do concurrent gets a warning if its iterations share scratch, or if it stays on the host.
! RUN: ferry flang -fopenmp -fdo-concurrent-to-openmp=device -fopenmp-targets=x86_64-pc-linux-gnu \
! RUN:   -module-dir %t.modules -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=share --implicit-check-not=leaves
module grids
  implicit none
  type pair
    integer :: x, y, cells(8)
  end type
contains
  subroutine jumping(a, n)
    integer :: n, a(n, n), i, j
    ! CHECK: warnings.f90:[[#@LINE+1]]:5: warning: flang leaves this 'do concurrent' on the host
    do concurrent (i = 1:n, j = 1:n)
      if (a(i, j) < 0) error stop
    end do
    do i = 1, n
      if (a(i, 1) < 0) exit
    end do
    !$omp parallel do
    do i = 1, n
      do j = 1, n
        if (a(i, j) < 0) exit
      end do
    end do
  end subroutine

  subroutine racing(a, n, m, spare)
    integer :: a(:), n, m, w(64), i, k
    integer, allocatable :: spare(:)
    type(pair) :: p
    do concurrent (i = 1:n)
      do k = 1, m
        ! CHECK: warnings.f90:[[#@LINE+1]]:9: warning: the iterations of this 'do concurrent' share 'w', {{.*}} name it in 'local'
        w(k) = i*k
      end do
      a(i) = sum(w(1:m))
    end do
    do concurrent (i = 1:n)
      ! CHECK: warnings.f90:[[#@LINE+1]]:7: warning: {{.*}} share 'p'
      p = pair(i, 2*i, 0)
      a(i) = p%x + p%y
    end do
    do concurrent (i = 1:n)
      if (a(i) > 0) then
        ! CHECK: warnings.f90:[[#@LINE+1]]:9: warning: {{.*}} share 'spare'
        spare(:) = a(i)
        a(i) = spare(i)
      end if
    end do
    do concurrent (i = 1:n)
      if (i > 1 .and. a(i) == 1) then
        ! CHECK: warnings.f90:[[#@LINE+1]]:9: warning: {{.*}} share 'w'
        w = i
        a(i) = w(m)
      end if
    end do
    do concurrent (i = 1:n)
      ! CHECK: warnings.f90:[[#@LINE+1]]:7: warning: {{.*}} share 'w'
      if (a(i) > 0) then
        w = i
      else
        w = -i
      end if
      a(i) = w(m)
    end do
  end subroutine

  subroutine pointing(a, n)
    integer :: n, i
    integer, target :: a(n, 2)
    integer, pointer :: row(:)
    do concurrent (i = 1:n)
      ! CHECK: warnings.f90:[[#@LINE+1]]:7: warning: {{.*}} share 'row'
      row => a(i, :)
      row(1) = row(2)
    end do
  end subroutine

  subroutine right(a, b, n, first, p)
    integer :: n, a(0:2*n), b(:, :), first(:), w(4), i, j, k
    type(pair) :: p
    do concurrent (i = 1:n) local(w)
      w = i
      a(i) = sum(w)
    end do
    do concurrent (i = 1:n)
      block
        integer :: own(4)
        own = i
        a(i) = sum(own)
      end block
    end do
    ! The places follow the index through a variable, a loop, a call and a name.
    do concurrent (i = 1:n)
      j = 2*i
      a(j) = 1
      do k = first(i), first(i + 1) - 1
        b(k, 1) = a(j)
        b(k, 2) = b(k, 1)
      end do
    end do
    do concurrent (i = 1:n)
      call locate(i, j)
      a(j) = 1
      associate (column => b(:, i))
        column = a(j)
        column(1) = column(2)
      end associate
    end do
    ! One iteration alone assigns these.
    do concurrent (i = 1:n)
      if (i == 1) then
        a(0) = 0
        a(1) = a(1) + 1
      end if
      if (p%cells(i) < 0) p%x = i
      b(i, 1) = p%cells(i)
    end do
  end subroutine

  pure subroutine locate(i, j)
    !$omp declare target
    integer, intent(in) :: i
    integer, intent(out) :: j
    j = i + 1
  end subroutine
end module
