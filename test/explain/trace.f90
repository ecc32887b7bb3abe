! The runtime's traces and errors have the source's places and names, whatever
! the file is called.
! RUN: mkdir "%t.modules/a; b" && cp %s "%t.modules/a; b/l'été; \"1\".f90"
! RUN: %offload-flang "%t.modules/a; b/l'été; \"1\".f90" -o %t
! RUN: env LIBOMPTARGET_INFO=33 OMP_TARGET_OFFLOAD=MANDATORY not --crash %t 2>&1 \
! RUN:   | FileCheck %s "-DFILE=l'été, \"1\".f90" --implicit-check-not=unknown
program trace
  implicit none
  type :: cell
    integer :: id
    real, allocatable :: mass(:)
  end type
  type(cell) :: one, deep
  real(8), allocatable :: field(:)
  integer :: missing(5), i
  allocate(field(100), one%mass(30), deep%mass(50))

  ! CHECK: at [[FILE]]:[[@LINE+3]]:9 with
  ! CHECK: to(field)[800]
  ! CHECK: Size=800, Name=field
  !$omp target enter data map(to: field)

  ! CHECK: kernel at [[FILE]]:[[@LINE+4]]:9 with
  ! CHECK: tofrom(one%id)[4]
  ! CHECK: tofrom(one%mass)[120]
  ! CHECK: Size=120, Name=one%mass
  !$omp target map(one%id, one%mass)
  one%id = 1
  !$omp end target

  ! A component that flang's own mapper maps goes by its type's name and its own.
  ! CHECK: kernel at [[FILE]]:[[@LINE+2]]:9 with
  ! CHECK: Size=200, Name=cell%mass
  !$omp target map(deep)
  deep%id = 1
  !$omp end target

  ! CHECK: kernel at [[FILE]]:[[@LINE+1]]:9 with
  !$omp target teams distribute parallel do
  do i = 1, 100
    field(i) = i
  end do

  ! CHECK: at [[FILE]]:[[@LINE+2]]:9 with
  ! CHECK: Size=80, Name=field
  !$omp target update from(field(11:20))
  ! CHECK: at [[FILE]]:[[@LINE+1]]:9 with
  !$omp target exit data map(delete: field)

  ! CHECK: to(missing)[20]
  ! CHECK: 'present' map type modifier does not exist
  ! CHECK: [[FILE]]:[[@LINE+1]]:9: omptarget fatal error
  !$omp target data map(present, to: missing)
  !$omp end target data
end program
