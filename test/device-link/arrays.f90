! Small temporaries stay off the heap even at -O0, and large ones off the stack.
! RUN: %nvidia-flang -O0 --offload-device-only -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
! IR-LABEL: define {{.*}}Psmall(
! IR-NOT: {{@malloc|@_FortranA}}
! IR-LABEL: define {{.*}}Plarge(
! IR: call {{.*}}@malloc(i64 8000)
!
! What the library cannot compute ends the program at its statement.
! RUN: %simulated-flang -O0 %s -o %t
! RUN: sh -c 'for i in 1 2 3 4 5 6 7 8 9; do %run %t $i && echo survived; done; true' 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not=survived
module routines
  implicit none
  type base
  end type
  type, extends(base) :: guarded
  contains
    final :: finish
  end type
contains
  subroutine small(m, v)
    !$omp declare target
    real(8) :: m(3, 3), v(3)
    v = matmul(m, v)
    where (v > sum(m, 1)) v = cshift(v, maxloc(v, 1))
  end subroutine

  subroutine large(v)
    !$omp declare target
    real(8) :: v(1000)
    v = v(1000:1:-1) + 1
  end subroutine

  subroutine finish(x)
    type(guarded) :: x
  end subroutine

  subroutine misuse(k, a)
    !$omp declare target
    integer :: k
    integer :: a(2, 2)
    class(base), allocatable :: x
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: DIM= is not a dimension
    if (k == 1) a(:, 1) = sum(a, k + 2)
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: VECTOR= of PACK is too short
    if (k == 2) a(:, 1) = pack(a, a > 0, a(:, 2))
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: VECTOR= of UNPACK is too short
    if (k == 3) a = unpack(a(:, 1), a > 0, 0)
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: ORDER= of RESHAPE is not a permutation
    if (k == 4) a = reshape(a, [2, 2], order=[1, k])
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: SHAPE= of RESHAPE is negative
    if (k == 5) a = reshape(a, [2, -k], order=[2, 1])
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: RESHAPE has too few elements
    if (k == 6) a = reshape(a, [2, k], order=[2, 1])
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: SUM, PRODUCT, MAXVAL and the like with a DIM= that is not constant
    if (k == 7) a(:, 1) = int(sum(int(a, 16), k - 6))
    ! CHECK: arrays.f90:[[@LINE+1]]: error: in a kernel: FINDLOC, MAXLOC and MINLOC are not available on a GPU for this kind
    if (k == 8) a(:, 1) = findloc(int(a, 16), k)
    ! CHECK: error: in a kernel: a FINAL procedure cannot be called on a GPU
    if (k == 9) allocate (guarded :: x)
  end subroutine
end module

program arrays
  use routines
  implicit none
  character(2) :: word
  integer :: k, a(2, 2)
  call get_command_argument(1, word)
  read (word, *) k
  a = 1
  !$omp target
  call misuse(k, a)
  !$omp end target
end program
