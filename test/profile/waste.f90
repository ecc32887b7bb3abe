! Each kind of waste is found, and what only looks like it gets no advice.
! RUN: ferry flang -fopenmp -fopenmp-version=52 %{flang-device} %s -o %t
! RUN: %run ferry profile --json=%t.json %t 2> %t.text | grep -x PASS
! RUN: %summary %t.json | FileCheck %s --match-full-lines
! RUN: FileCheck %s --check-prefix=TEXT < %t.text
! RUN: awk 'END { exit NR > 40 }' %t.text
! RUN: %run ferry profile --all %t 2>&1 | FileCheck %s --check-prefix=ALL --implicit-check-not=--all
! RUN: %run ferry profile --no-waste --all %t 2>&1 | not grep -E 'waste was|\['

! TEXT: ferry profile: 20 launches, 22.4 kB to the device and 8.42 kB from it
! TEXT: more constructs; see --all
! TEXT: sent the same bytes again [missing-data-region]
! TEXT: Put 'target data' around
! TEXT: [round-trip]
! TEXT: [sent-unchanged]
! TEXT: [returned-unchanged]
! TEXT: [repeated-allocation]

program waste
  implicit none
  real :: a(100), b(100), c(100), d(100), e(100), f(100), g(100), h(100), p(100), q(100), total
  real :: r(100), s(100)
  integer :: k
  a = 1; b = 2; c = 3; d = 4; e = 5; f = 6; g = 7; h = 8; p = 9; q = 10; r = 11; s = 12

  ! CHECK: target in 'main' on 0: runs=5 launches=5 at waste.f90:[[#@LINE+5]]
  ! CHECK-NEXT: a: to=5/2000 from=5/2000 allocations=5/2000 [missing-data-region 4/1600] after [[#@LINE+4]]
  ! CHECK-NEXT: b: to=5/2000 allocations=5/2000 [missing-data-region 4/1600]
  ! ALL-DAG: waste.f90:[[#@LINE+2]]:11: a, b (8 copies, 3.20 kB, on a round trip from waste.f90:[[#@LINE+2]]:11)
  do k = 1, 5
    !$omp target map(tofrom: a) map(to: b)
    a(1) = a(1) + b(1)
    !$omp end target
  end do

  ! The kernel uses c as scratch space, so each copy is needed. A scalar gets no advice.
  ! CHECK-NEXT: target in 'main' on 0: runs=5 launches=5 at waste.f90:[[#@LINE+5]]
  ! CHECK-NEXT: c: to=5/2000 allocations=5/2000 [repeated-allocation 4/1600]
  ! CHECK-NEXT: total: to=5/20 from=5/20 allocations=5/20
  total = 0
  do k = 1, 5
    !$omp target map(to: c) map(tofrom: total)
    c(1) = c(1) + 1
    total = total + c(1)
    !$omp end target
  end do

  ! Two constructs in a row, with no loop. The second only reads e.
  ! CHECK-NEXT: target in 'main' on 0: runs=1 launches=1 at waste.f90:[[#@LINE+2]]
  ! CHECK-NEXT: d: to=1/400 from=1/400 allocations=1/400
  !$omp target
  d(1) = 40
  !$omp end target
  ! CHECK-NEXT: target in 'main' on 0: runs=1 launches=1 at waste.f90:[[#@LINE+3]]
  ! CHECK-NEXT: d: to=1/400 from=1/400 allocations=1/400 [missing-data-region 1/400] after [[#@LINE-4]]
  ! CHECK-NEXT: e: to=1/400 from=1/400 allocations=1/400 [returned-unchanged 1/400]
  !$omp target
  d(1) = d(1) + e(1)
  !$omp end target

  ! CHECK-NEXT: target data in 'main' on 0: runs=1 launches=0 at waste.f90:[[#@LINE+2]]
  ! CHECK-COUNT-5: {{[fghpq]}}: to=1/400 allocations=1/400
  !$omp target data map(to: f, g, h, p, q)
  do k = 1, 5
    ! f never changes. The copy of h undoes the kernel's work. p changes on every other turn.
    ! CHECK-NEXT: target update in 'main' on 0: runs=5 launches=0 at waste.f90:[[#@LINE+5]]
    ! CHECK-NEXT: f: to=5/2000 [sent-unchanged 5/2000]
    ! CHECK-NEXT: h: to=5/2000
    ! CHECK-NEXT: p: to=5/2000
    p(1) = k / 2
    !$omp target update to(f, h, p)
    ! CHECK-NEXT: target in 'main' on 0: runs=5 launches=5 at waste.f90:[[#@LINE+1]]
    !$omp target
    h(1) = h(1) + f(1)
    g(1) = g(1) + h(1)
    q(1) = q(1) + p(1)
    !$omp end target
    ! CHECK-NEXT: target update in 'main' on 0: runs=5 launches=0 at waste.f90:[[#@LINE+3]]
    ! CHECK-NEXT: g: from=5/2000
    ! CHECK-NEXT: q: from=5/2000
    !$omp target update from(g, q)
    q(100) = k
    ! CHECK-NEXT: target update in 'main' on 0: runs=5 launches=0 at waste.f90:[[#@LINE+3]]
    ! CHECK-NEXT: g: to=5/2000 [round-trip 5/2000] after [[#@LINE-3]]
    ! CHECK-NEXT: q: to=5/2000
    !$omp target update to(g, q)
  end do
  !$omp end target data

  ! A new block may happen to hold the old bytes, but its copy cannot just be removed.
  do k = 1, 5
    ! CHECK-NEXT: target enter data in 'main' on 0: runs=5 launches=0 at waste.f90:[[#@LINE+2]]
    ! CHECK-NEXT: r: allocations=5/2000 [repeated-allocation 4/1600]
    !$omp target enter data map(alloc: r)
    ! CHECK-NEXT: target update in 'main' on 0: runs=5 launches=0 at waste.f90:[[#@LINE+2]]
    ! CHECK-NEXT: r: to=5/2000 [missing-data-region 4/1600]
    !$omp target update to(r)
    ! CHECK-NEXT: target exit data in 'main' on 0: runs=5 launches=0 at waste.f90:[[#@LINE+1]]
    !$omp target exit data map(delete: r)
  end do

  ! The result is the same from the second turn on, and must still come back.
  ! No data region could hold the compiler's copy of a firstprivate array.
  ! CHECK-NEXT: target in 'main' on 0: runs=3 launches=3 at waste.f90:[[#@LINE+4]]
  ! CHECK-NEXT: s: from=3/1200 allocations=3/1200 [repeated-allocation 2/800]
  ! CHECK-NEXT: temporary: to=3/1200 {{[^[]*}}
  do k = 1, 3
    !$omp target map(from: s) firstprivate(e)
    s(:) = e(1)
    !$omp end target
  end do
  ! CHECK-NEXT: end

  if (a(1) /= 11 .or. total /= 20 .or. d(1) /= 45 .or. g(1) /= 77 .or. q(1) /= 16) error stop
  print '(a)', 'PASS'
end program
