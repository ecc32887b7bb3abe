! The steps of steps.f90: one for each way in which a kernel can name its data.
module stepping
  implicit none
  type cell
    integer :: i = 0, j = 0, k = 0
  end type
  type part
    integer, allocatable :: deep(:)
  end type
  type state
    integer, allocatable :: direct(:)
    type(part) :: inner
  end type
  type chained
    integer :: n = 4
    integer, pointer :: data(:)
  end type
  !$omp declare mapper(chained :: v) map(v%n, v%data)
  integer, allocatable :: of_module(:), declared(:)
  !$omp declare target(declared)
contains
  subroutine on_arguments(shaped, p, a, none, nowhere)
    integer :: shaped(:)
    integer, pointer :: p(:), nowhere(:)
    integer, allocatable :: a(:), none(:)
    !$omp target
    if (lbound(a, 1) == 0 .and. .not. allocated(none)) shaped(1) = shaped(1) + 1
    if (.not. associated(nowhere)) p(1) = p(1) + 1
    !$omp end target
  end subroutine

  subroutine on_optionals(shaped, p)
    integer, optional :: shaped(:)
    integer, pointer, optional :: p(:)
    !$omp target
    if (present(shaped)) shaped(2) = shaped(2) + 1
    if (present(p)) p(2) = p(2) + 1
    !$omp end target
  end subroutine

  subroutine on_section(a)
    integer, allocatable :: a(:)
    !$omp target map(present, tofrom: a(2:3))
    a(2) = a(2) + 2
    a(3) = a(3) + 1
    !$omp end target
  end subroutine

  subroutine deferred(p)
    integer, pointer :: p(:)
    !$omp target nowait
    p(3) = p(3) + 1
    !$omp end target
    !$omp taskwait
  end subroutine

  subroutine on_module()
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 4
      of_module(i) = of_module(i) + 1
      declared(i) = declared(i) + 2
    end do
  end subroutine

  subroutine on_record(s)
    type(state) :: s
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 4
      s%direct(i) = s%direct(i) + 1
      s%inner%deep(i) = s%inner%deep(i) + 2
    end do
  end subroutine

  subroutine on_held(s)
    type(state), allocatable :: s
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 4
      s%direct(i) = s%direct(i) + 1
      s%inner%deep(i) = s%inner%deep(i) + 2
    end do
  end subroutine

  subroutine on_object(self)
    class(state) :: self
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: self%direct)
    do i = 1, 4
      self%direct(i) = self%direct(i) + 1
    end do
  end subroutine

  subroutine on_mapper(c)
    type(chained) :: c
    integer :: i
    !$omp target teams distribute parallel do map(c)
    do i = 1, c%n
      c%data(i) = c%data(i) + 1
    end do
  end subroutine

  subroutine on_cells(cells)
    class(cell) :: cells(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(cells)
      cells(i)%i = cells(i)%i + 1
    end do
  end subroutine

  subroutine on_values(p, z, odd)
    integer, pointer :: p(:)
    complex(8) :: z
    type(cell) :: odd
    integer :: few(3)
    few = [1, 2, 3]
    !$omp target firstprivate(odd, few)
    p(4) = p(4) + int(z%re + z%im) + odd%i + odd%j + odd%k + few(1) + few(2) + few(3)
    !$omp end target
  end subroutine

  subroutine on_device_address(x)
    integer :: x(:)
    !$omp target has_device_addr(x)
    x(1) = x(1) + 1
    !$omp end target
  end subroutine
end module
