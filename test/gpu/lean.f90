! Each of these loops is linked to a grid-stride loop as in CUDA: it calls nothing, and has no
! stack, no state of the runtime, no generic access, and no barrier but a reduction's.
! DEFINE: %{build} = ferry --simulate flang -fopenmp -fopenmp-version=52 -O2 \
! DEFINE:   -fdo-concurrent-to-openmp=device %S/Inputs/lean_routines.f90 %s -Wl,--save-temps -o program
! RUN: cd %t.modules && %{build} --offload-arch=sm_90 && %run ./program | grep -x PASS
! RUN: llc -mcpu=sm_90 program.nvptx64.sm_90.img.bc -o - | FileCheck %s \
! RUN:   --implicit-check-not=call.uni --implicit-check-not=local_depot --implicit-check-not=barrier.sync \
! RUN:   --implicit-check-not=[__ferry_ --implicit-check-not=__ferry_levels \
! RUN:   --implicit-check-not='{{(ld|st)\.b(32|64)}}' --implicit-check-not='{{(div|rem)\.[us]64}}'
module lean
  use lean_routines
  implicit none
  type state
    real(8), allocatable :: u(:), v(:)
  end type
  real(8), allocatable :: field(:, :, :)
contains
  ! CHECK-LABEL: .entry {{.*}}collapsed
  ! CHECK: st.global
  subroutine collapsed(n)
    integer :: n, i, j, k
    !$omp target teams distribute parallel do collapse(3)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          field(i, j, k) = i + j + k
        end do
      end do
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}generic_loop
  subroutine generic_loop(s, is_offloaded)
    type(state) :: s
    logical :: is_offloaded
    integer :: i
    !$omp target teams loop if(is_offloaded)
    do i = 1, size(s%u)
      s%u(i) = s%v(i) + 1
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}concurrent
  subroutine concurrent(a, n)
    integer :: n, i, j
    real(8) :: a(n, n)
    do concurrent(i=1:n, j=1:n)
      a(i, j) = i*j
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}calls_other_file
  subroutine calls_other_file(a)
    real(8) :: a(:), near(3)
    integer :: i
    !$omp target teams distribute parallel do simd private(near)
    do i = 1, size(a)
      near = [0d0, a(i), 1d0*omp_get_thread_num()/omp_get_num_threads()]
      a(i) = blend(near, 1d0)
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}reduces_array
  ! CHECK: shfl.sync.down
  ! CHECK: atom.global.add.f64
  subroutine reduces_array(a, sums)
    real(8) :: a(:), sums(2)
    integer :: i
    !$omp target teams distribute parallel do reduction(+: sums)
    do i = 1, size(a)
      sums = sums + [a(i), 2d0]
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}reduces_value
  ! CHECK: shfl.sync.down
  ! CHECK-COUNT-2: barrier.sync
  ! CHECK: atom.{{.*}}cas.b64
  subroutine reduces_value(a, highest)
    real(8), contiguous :: a(:)
    real(8) :: highest
    integer :: i
    !$omp target teams distribute parallel do num_threads(64) reduction(max: highest)
    do i = 1, size(a)
      highest = max(highest, a(i))
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}shares_weights
  subroutine shares_weights(a, w, offset)
    real(8) :: a(:), w(3), offset
    integer :: i
    !$omp target teams distribute parallel do firstprivate(w, offset)
    do i = 1, size(a)
      a(i) = w(mod(i, 3) + 1)*a(i) + sum(w) + offset
    end do
  end subroutine

  pure real(8) function twice(x)
    real(8), intent(in) :: x
    twice = 2*x
  end function

  ! CHECK-LABEL: .entry {{.*}}with_calls
  ! CHECK: shfl.sync.down
  ! CHECK-COUNT-2: barrier.sync
  subroutine with_calls(a, total)
    real(8), contiguous :: a(:)
    real(8) :: total, t
    integer :: i
    !$omp target teams loop private(t) reduction(+: total)
    do i = 1, size(a)
      t = nint(a(i))
      total = total + twice(t)
    end do
  end subroutine
end module

program main
  use lean
  implicit none
  type(state) :: s
  real(8) :: a(5, 5), sums(2) = 0, highest = 0
  allocate (field(5, 5, 5), source=0d0)
  allocate (s%u(200), s%v(200), source=1d0)
  call collapsed(5)
  call generic_loop(s, .true.)
  call concurrent(a, 5)
  call reduces_value(a(:, 4), highest)
  call calls_other_file(s%v)
  call reduces_array(s%u, sums)
  if (sum(field) /= 1125 .or. highest /= 20 .or. any(s%v /= 1) .or. any(sums /= 400)) error stop 1
  call shares_weights(s%v(:3), [1d0, 2d0, 3d0], 0.25d0)
  call with_calls(s%v(:4), highest)
  if (any(s%v(:3) /= [8.25, 9.25, 7.25]) .or. highest /= 70) error stop 2
  print '(a)', 'PASS'
end program
