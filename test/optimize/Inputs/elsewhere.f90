! What a program may do in a file that the optimiser does not see.
module elsewhere
  implicit none
  integer, target :: first(2) = 1, second(2) = 2
  integer, pointer :: exported(:), linked(:)
  !$omp declare target link(linked)
  !$omp declare target(exported)
  integer :: shared_data(2) = 0
  integer :: stage = 0
  !$omp declare target(stage)
contains
  ! Leaves `p` resident and attached to `first`. On the host it then points at `second`.
  subroutine repoint(p)
    integer, pointer :: p(:)
    p => first
    !$omp target enter data map(to: first, second, p)
    p(0:) => second
  end subroutine

  ! What the resident descriptor of `exported` says.
  integer function last_exported()
    !$omp declare target
    last_exported = exported(1) + 10*lbound(exported, 1)
  end function

  integer function first_linked()
    !$omp declare target
    first_linked = linked(1)
  end function

  subroutine overwrite(x)
    integer :: x(2)
    !$omp declare target
    x = 9
  end subroutine

  ! Called in a kernel, keeps it running until write_meanwhile is done.
  subroutine linger()
    integer :: seen
    !$omp declare target
    !$omp atomic write
    stage = 1
    seen = 1
    do while (seen /= 2)
      !$omp atomic read
      seen = stage
    end do
  end subroutine

  ! Maps, writes and releases `x` while a kernel lingers.
  subroutine write_meanwhile(x)
    integer :: x(2), seen
    seen = 0
    do while (seen /= 1)
      !$omp target map(from: seen)
      !$omp atomic read
      seen = stage
      !$omp end target
    end do
    !$omp target map(tofrom: x)
    x(2) = 5
    !$omp end target
    !$omp target
    !$omp atomic write
    stage = 2
    !$omp end target
  end subroutine

  subroutine beside_a_writer(reader)
    interface
      subroutine reader()
      end subroutine
    end interface
    !$omp parallel sections num_threads(2)
    call reader()
    !$omp section
    call write_meanwhile(shared_data)
    !$omp end parallel sections
  end subroutine
end module
