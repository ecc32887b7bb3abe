! Device code cannot reach the variables of a host procedure, or of a module
! that does not declare them for the device.
! RUN: rm -f %t.o
! RUN: not %offload-flang -cpp -DHOST -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=HOST
! RUN: test ! -e %t.o
! RUN: %offload-flang -cpp -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not='device routine'
module physics
  real :: gravity = 9.81, declared = 1, unused = 2
  real, parameter :: fixed(2) = [1, 2]
  !$omp declare target(declared)
contains
  real function weight(i)
    ! CHECK: refused.f90:[[#@LINE+1]]:5: warning: the device routine 'weight' uses the module variable 'gravity', which is not declare target
    weight = gravity*declared*fixed(i)
  end function

  subroutine weigh(a, scale)
    real :: a(2), scale
    !$omp target
    a(1) = weight(1)
#ifdef HOST
    ! HOST: refused.f90:[[#@LINE+1]]:{{[0-9]+}}: error: a target region calls the internal procedure 'scaled', which uses the variable 'scale' of its host; pass that as an argument
    a(2) = scaled(a(1))
#endif
    !$omp end target
    !$omp target
#ifdef HOST
    ! HOST: refused.f90:[[#@LINE+1]]:{{[0-9]+}}: error: flang has not mapped 'scale', which this target region uses; name it in a map clause
    do concurrent (i = 1:2) local_init(scale)
      a(i) = scale
    end do
#endif
    !$omp end target
  contains
    real function scaled(x)
      scaled = scale*x
    end function
  end subroutine
end module
