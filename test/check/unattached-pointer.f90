! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O0 %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s
! RUN: env FERRY_OPTIONS=--check %offload-flang -S -emit-llvm -O2 -g %s -o %t.ll 2>&1 | %python %S/Inputs/expect.py %s

module types
  type box
    integer :: n
    real, pointer :: p(:) => null(), q(:) => null()
  end type
  type owner
    real, allocatable :: items(:)
  end type
contains
  subroutine record_only()
    type(box) :: b
    allocate(b%p(10))
    ! warning: the kernel follows the pointer in component 2 of 'b' on line @+2, but it holds a host address; map its target ... [unattached-pointer]
    !$omp target teams distribute parallel do map(tofrom: b)
    do i = 1, 10
      b%p(i) = 1
    end do
  end subroutine

  subroutine other_component()
    type(box) :: b
    real, target :: x(10), y(10)
    b%p => x
    b%q => y
    ! warning: the pointer in component 3 of 'b'
    !$omp target map(b, b%p)
    b%p(1) = b%q(1)
    !$omp end target
  end subroutine

  subroutine resident_record()
    type(box) :: b
    allocate(b%p(10))
    !$omp target data map(b)
    ! warning: the pointer in component 2 of 'b'
    !$omp target
    b%p(1) = 1
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine target_by_its_own_name(x)
    type(box) :: b
    real, target :: x(10)
    b%p => x
    ! warning: the pointer in component 2 of 'b' ... a map of 'x' does not attach it
    !$omp target map(b, x)
    b%p(1) = 1
    !$omp end target
  end subroutine

  subroutine mapped_here()
    type(box) :: b
    allocate(b%p(10))
    !$omp target map(b, b%p)
    b%p(1) = 1
    !$omp end target
  end subroutine

  subroutine attached_before()
    type(box) :: b
    allocate(b%p(10))
    !$omp target enter data map(to: b, b%p)
    !$omp target map(b)
    b%p(1) = 1
    !$omp end target
  end subroutine

  subroutine only_tested()
    type(box) :: b
    allocate(b%q(10))
    !$omp target map(b)
    if (associated(b%p)) b%p(1) = 1
    b%n = size(b%q)
    !$omp end target
  end subroutine

  subroutine caller_may_attach(b)
    type(box) :: b
    !$omp target map(b)
    b%p(1) = 1
    !$omp end target
  end subroutine

  subroutine mapped_by_the_compiler()
    type(owner) :: o
    real, pointer :: lone(:)
    allocate(o%items(10), lone(10))
    !$omp target
    o%items(1) = lone(1)
    !$omp end target
  end subroutine
end module

program main
  use types
  type(box) :: b
  real :: total
  allocate(b%p(10))
  b%p = 1
  ! warning: the pointer in component 2 of 'b'
  !$omp target map(to: b) map(from: total)
  total = b%p(1)
  !$omp end target
  print *, total
end program
