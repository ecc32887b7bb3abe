! A program linked for offload finds LLVM's own runtimes with no environment set.
! RUN: %offload-flang %s -o %t
! RUN: env -i %t | FileCheck %s
! RUN: env -i /usr/bin/ldd %t | FileCheck %s --check-prefix=LIBRARIES -DLIB=%stock-lib
! CHECK: has a device: T
! LIBRARIES-DAG: => [[LIB]]/libomp.so
! LIBRARIES-DAG: => [[LIB]]/libomptarget.so

! The linker's flags are added only to a link, or flang would warn of them.
! RUN: %offload-flang -c %s -o %t.o 2>&1 | not grep unused

module devices
  use omp_lib, only: omp_get_num_devices
end module

program offload_link
  use devices
  integer :: x
  !$omp target map(from: x)
  x = 1
  !$omp end target
  print '(a, l1)', 'has a device: ', omp_get_num_devices() > 0 .and. x == 1
end program
