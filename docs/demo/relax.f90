! One step of a relaxation, on an assumed-shape array and a section.
subroutine relax(n, u, f)
  implicit none
  integer :: n, i
  real(8) :: u(:), f(*)

  !$omp target teams distribute parallel do map(to: f(2:n)) map(tofrom: u)
  do i = 2, n
    u(i) = (u(i) + f(i)) / 2
  end do
end subroutine
