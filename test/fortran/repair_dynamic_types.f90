! A kernel calls the device's procedures through the types and pointers of mapped
! variables, and of its own. `side` tells whose code has run.
module shapes
  implicit none
  integer :: side(1) = 0
  !$omp declare target(side)
  type, abstract :: shape
    integer :: scale = 1
  contains
    procedure :: ask
    procedure(measure), deferred :: area
    procedure, nopass :: where_am_i
  end type
  type, extends(shape) :: square
    integer :: width
  contains
    procedure :: area => square_area
  end type
  type, extends(square) :: oblong
    integer :: height
  contains
    procedure :: area => oblong_area
  end type
  type, extends(oblong) :: tagged
    integer, allocatable :: tags(:)
  end type
  type :: rule
    procedure(twice), pointer, nopass :: step => null(), other => null()
  end type
  abstract interface
    pure integer function measure(self)
      import :: shape
      class(shape), intent(in) :: self
    end function
  end interface
contains
  ! Only the host has it, and its binding comes first.
  subroutine ask(self)
    class(shape) :: self
    read *, self%scale
  end subroutine

  integer function where_am_i()
    !$omp declare target
    where_am_i = side(1)
  end function

  pure integer function square_area(self)
    !$omp declare target
    class(square), intent(in) :: self
    square_area = self%scale*self%width**2 + side(1)
  end function

  pure integer function oblong_area(self)
    !$omp declare target
    class(oblong), intent(in) :: self
    oblong_area = self%scale*self%width*self%height + side(1)
  end function

  integer function twice(n)
    !$omp declare target
    integer, intent(in) :: n
    twice = 2*n + side(1)
  end function

  integer function apply(f, n)
    !$omp declare target
    procedure(twice) :: f
    integer, intent(in) :: n
    apply = f(n)
  end function

  integer function classify(x)
    !$omp declare target
    class(*), intent(in) :: x
    select type (x)
    type is (square)
      classify = 1
    class is (oblong)
      classify = 2
    type is (integer)
      classify = x
    class default
      classify = -1
    end select
  end function

  integer function total(all)
    !$omp declare target
    class(shape), intent(in) :: all(:)
    integer :: i
    total = 0
    do i = 1, size(all)
      total = total + all(i)%area()
    end do
    select type (all)
    type is (oblong)
      total = -total
    end select
  end function

  subroutine make_own(model, got)
    !$omp declare target
    class(shape), intent(in) :: model
    integer :: got(9)
    class(shape), allocatable :: a, b
    class(shape), pointer :: p
    class(*), allocatable :: anything
    type(tagged), target :: local
    procedure(twice), pointer :: f
    local = tagged(1, 2, 5, [7, 8])
    p => local
    allocate (a, source=model)
    got(1) = p%area() + a%area()
    a = local
    local%tags = 0
    call move_alloc(a, b)
    select type (b)
    type is (tagged)
      got(2) = sum(b%tags)
    end select
    deallocate (b)
    allocate (square :: b)
    got(3) = classify(b)*10 + b%scale
    got(4) = merge(1, 0, extends_type_of(b, a)) + merge(2, 0, same_type_as(a, b))
    anything = model
    got(6) = classify(anything)
    deallocate (anything)
    allocate (integer :: anything)
    anything = 42
    got(5) = classify(anything)
    anything = 1.5
    got(7) = classify(anything)
    f => twice
    got(8) = f(4)
    nullify (p)
    got(9) = merge(1, 0, same_type_as(p, a))
  end subroutine
end module

program repair_dynamic_types
  use shapes
  implicit none
  class(shape), allocatable :: one, many(:)
  type(square) :: plain
  type(rule) :: rules
  procedure(twice), pointer :: f
  integer :: got(9), areas(300), i
  logical :: answers(6)
  side = 1000
  !$omp target update to(side)
  side = 0
  allocate (one, source=oblong(2, 3, 4))
  allocate (many(300), source=oblong(1, 2, 3))
  many%scale = [(i, i = 1, 300)]
  plain = square(1, 5)
  rules%step => twice
  f => twice

  !$omp target map(from: got, answers) map(tofrom: one, many, rules)
  got(1) = one%area()
  got(2) = one%where_am_i()
  got(3) = classify(one)*10 + classify(plain)
  got(4) = total(many(:2))
  select type (one)
  class is (square)
    one%width = 10
  end select
  got(5) = rules%step(1)
  got(6) = f(2)
  got(7) = apply(rules%step, 3)
  answers = [same_type_as(one, many), .not. same_type_as(one, plain), extends_type_of(one, plain), &
             .not. extends_type_of(plain, many), associated(rules%step, twice), .not. associated(rules%other)]
  rules%other => rules%step
  !$omp end target
  if (any(got(:7) /= [1024, 1000, 21, -2018, 1002, 1004, 1006])) error stop 1
  if (.not. all(answers)) error stop 2
  if (one%area() /= 80 .or. rules%step(1) /= 2 .or. rules%other(1) /= 2) error stop 3

  !$omp target teams distribute parallel do map(to: many) map(from: areas)
  do i = 1, 300
    areas(i) = many(i)%area()
  end do
  if (any(areas /= [(1000 + 6*i, i = 1, 300)])) error stop 4

  !$omp target map(to: one) map(from: got)
  call make_own(one, got)
  !$omp end target
  if (any(got /= [2090, 15, 11, 1, 42, 2, -1, 1008, 1])) error stop 5
  print '(a)', 'PASS'
end program

! RUN: %runs-on-cpu
! RUN: %runs-on-gpus
