! What the cases share: types, module variables, and the routines that print the host's state.
! Each line is a name and its numbers, so that check.py can compare it with the model.
module report
  use, intrinsic :: iso_c_binding
  use omp_lib
  implicit none

  type :: owner
    integer, allocatable :: a(:)
    integer :: n = 0
    integer, allocatable :: b(:)
  end type

  type :: viewer
    integer, pointer :: p(:) => null(), q(:) => null()
    integer :: n = 0
  end type

  type :: mixed
    integer :: n = 0
    integer, allocatable :: a(:)
    integer, pointer :: p(:) => null()
  end type

  type :: nest
    integer :: n = 0
    type(mixed) :: inner
    integer, allocatable :: a(:)
  end type

  integer, allocatable, target :: global_a(:), global_b(:)
  integer, pointer :: global_p(:), global_q(:)
  type(mixed), target :: global_mix

contains

  ! Bit k of `current` says that the host may read element k, counting from 0.
  subroutine show_pointer(name, x, current)
    character(*), intent(in) :: name
    integer, pointer, intent(in) :: x(:)
    integer, intent(in) :: current
    integer :: k

    if (associated(x)) then
      call show(name, [lbound(x), ubound(x), is_present(c_loc(x))], c_loc(x))
      do k = 0, size(x) - 1
        if (btest(current, k)) call show(name, [x(lbound(x, 1) + k)])
      end do
    else
      call show(name, [integer ::])
    end if
  end subroutine

  subroutine show_allocatable(name, x, current)
    character(*), intent(in) :: name
    integer, allocatable, target, intent(in) :: x(:)
    integer, intent(in) :: current

    if (allocated(x)) then
      call show_pointer(name, x, current)
    else
      call show(name, [integer ::])
    end if
  end subroutine

  subroutine show_field(name, x, current)
    character(*), intent(in) :: name
    integer, intent(in) :: x, current

    if (current /= 0) call show(name, [x])
  end subroutine

  subroutine show_record(name, address, is_certain)
    character(*), intent(in) :: name
    type(c_ptr), intent(in) :: address
    integer, intent(in) :: is_certain

    if (is_certain /= 0) call show(name, [is_present(address)])
  end subroutine

  integer function is_present(address)
    type(c_ptr), intent(in) :: address

    is_present = min(1, abs(omp_target_is_present(address, omp_get_default_device())))
  end function

  subroutine show(name, numbers, address)
    character(*), intent(in) :: name
    integer, intent(in) :: numbers(:)
    type(c_ptr), intent(in), optional :: address

    write (*, '(a, *(1x, i0))', advance='no') name, numbers
    if (present(address)) write (*, '(a, i0)', advance='no') '@', transfer(address, 0_c_intptr_t)
    write (*, '()')
    flush (6)
  end subroutine

end module
