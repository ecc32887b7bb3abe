"""Cases about Fortran descriptors that stay on the device.

The host re-points, reallocates and swaps its arrays between launches. A launch that maps an array
must see the host's descriptor, and leave it in the resident one. Other kernels look at that
without mapping the array, through declare target or a record. The host's own must never change.

An array's first element tells which storage it is. A view is what a kernel reports of an array:
whether it exists, its lower bound, its size and that element.
"""

import random
from collections import namedtuple
from types import SimpleNamespace

SUFFIX = ".f90"
STEPS = 24
NOTHING = (0, 0, 0, 0)

# `peek` is a statement that reports the resident descriptor. A launch needs `clause` to map it.
Array = namedtuple("Array", "name owns peek clause", defaults=[None, ""])
ARRAYS = [
    Array("declared_p", False, "call peek_declared(1, seen)"),
    Array("declared_a", True, "call peek_declared(2, seen)"),
    Array("known%p", False, "call peek_declared(3, seen)", "map(to: known%p)"),
    Array("known%inner%a", True, "call peek_declared(4, seen)"),
    Array("entered%p", False, "call peek_record(entered, seen)", "map(to: entered%p)"),
    Array("mapped%p", False, "call peek_mapped(mapped, seen)", "map(to: mapped)"),
    Array("module_p", False),
    Array("module_a", True),
]


def report(array, owns):
    return (f"seen = 0\nif ({'allocated' if owns else 'associated'}({array})) then\n"
            f"seen(1) = 1\nseen(2) = lbound({array}, 1)\nseen(3) = size({array})\n"
            f"if (seen(3) > 0) seen(4) = {array}(seen(2))\nend if\n")


def kernel(clauses, body):
    wait = "!$omp taskwait\n" * ("nowait" in clauses)
    return f"!$omp target map(from: seen) {clauses}\n{body}!$omp end target\n{wait}"


def routine(name, dummies, declarations, body):
    return (f"subroutine {name}({dummies}, seen)\n{declarations}\ninteger :: seen(4)\n{body}"
            "end subroutine\n")


def on_device(name, dummy, declaration, body):
    return routine(name, dummy, f"!$omp declare target\n{declaration}", body)


LOOKS = {"plain": ("", ""), "optional": (", optional", ""), "deferred": ("", "nowait")}
ROUTINES = "".join([
    *(routine(f"look_{way}_{int(owns)}", "x",
              f"integer, {'allocatable' if owns else 'pointer'}{attribute} :: x(:)",
              kernel(clause, report("x", owns)))
      for way, (attribute, clause) in LOOKS.items() for owns in (False, True)),
    on_device("peek_declared", "which", "integer, value :: which", "".join(
        f"if (which == {number}) then\n{report(array.name, array.owns)}end if\n"
        for number, array in enumerate(ARRAYS[:4], 1))),
    on_device("peek_record", "x", "type(plain) :: x", report("x%p", False)),
    on_device("peek_mapped", "x", "type(with_mapper) :: x", report("x%p", False)),
])

LIBRARY = f"""\
module routines
implicit none
type owner
  integer, allocatable :: a(:)
end type
type nest
  integer :: n
  integer, pointer :: p(:) => null()
  type(owner) :: inner
end type
type plain
  integer :: n
  integer, pointer :: p(:) => null()
end type
type with_mapper
  integer :: n
  integer, pointer :: p(:) => null()
end type
!$omp declare mapper(with_mapper :: v) map(v%n, v%p)
!$omp declare mapper(bare: with_mapper :: v) map(v%n)
integer, pointer :: declared_p(:) => null(), module_p(:) => null()
integer, allocatable :: declared_a(:), module_a(:)
type(nest) :: known
!$omp declare target(declared_p, declared_a, known)
type(plain) :: entered
type(with_mapper) :: mapped
integer, target :: resident(9), transient(9)
contains
{ROUTINES}
! These two map the data, and know of no descriptor.
subroutine send(x, n)
integer :: n, x(n)
!$omp target enter data map(to: x)
end subroutine
subroutine drop(x, n)
integer :: n, x(n)
!$omp target exit data map(delete: x)
end subroutine
end module
"""

SHOW = """\
subroutine show(seed, seen)
integer :: seed, seen(4)
print '(a, i0, a, *(1x, i0))', 'case ', seed, ':', seen
end subroutine
"""


class Case:
    """Has what compare.py reads of a composed case."""

    def __init__(self, seed):
        self.seed, self.rng, self.text = seed, random.Random(seed), ""
        self.loses_pointers = False
        self.machine = SimpleNamespace(output=[], notes=[], uses_old_values=False)
        self.host = dict.fromkeys(ARRAYS, NOTHING)
        self.device = {}  # the resident descriptors that are up to date
        self.count = 0
        arrays = self.rng.sample(ARRAYS[:6], 2) + self.rng.sample(ARRAYS, 1)
        for _ in range(STEPS // 4):
            array = self.rng.choice(arrays)
            for choices in ([self.change] * 4 + [self.swap], [self.launch] * 5 + [self.enter],
                            [self.update, self.launch, self.change, self.peek], [self.peek]):
                self.rng.choice(choices)(array)
        for array in ARRAYS:
            self.clear(array)

    def show(self, text, view):
        self.text += f"{text}call show({self.seed}, seen)\n"
        self.machine.output.append(((), view))

    def clear(self, array):
        view, self.host[array] = self.host[array], NOTHING
        self.device.pop(array, None)
        if not array.owns:
            self.text += f"nullify({array.name})\n"
        elif view != NOTHING:
            self.text += f"call drop({array.name}, {view[2]})\ndeallocate({array.name})\n"

    def change(self, array):
        """Few choices, so that often only the bounds or only the data change."""
        self.clear(array)
        lower, size, first = (self.rng.choice(values) for values in ([-1, 4], [2, 3], [1, 1, 5]))
        kind = self.rng.choice(["resident"] * 5 + ["nothing", "empty", "transient"])
        if kind == "nothing":
            return
        if array.owns:
            self.count += 1
            first = 1000 + self.count
            self.text += (f"allocate({array.name}({lower}:{lower + size - 1}), source={first})\n"
                          f"call send({array.name}, {size})\n")
        elif kind == "empty":
            self.text += f"{array.name} => resident(2:1)\n"
            lower, size, first = 1, 0, 0
        else:
            self.text += f"{array.name}({lower}:) => {kind}({first}:{first + size - 1})\n"
            first += 100 * (kind == "transient")
        self.host[array] = (1, lower, size, first)

    def swap(self, array):
        other = self.rng.choice([x for x in ARRAYS if x.owns == array.owns and x != array])
        spare = "spare_a" if array.owns else "spare_p"
        ring = [spare, array.name, other.name, spare]
        for to, source in zip(ring, ring[1:]):
            self.text += (f"call move_alloc({source}, {to})\n" if array.owns
                          else f"{to} => {source}\n")
        self.host[array], self.host[other] = self.host[other], self.host[array]
        self.device.pop(array, None)
        self.device.pop(other, None)

    def refresh(self, array):
        """Data that were mapped only for the construct leave the pointer dangling."""
        view = self.device[array] = self.host[array]
        if 100 < view[3] < 1000:
            del self.device[array]

    def launch(self, array):
        way = self.rng.choice([*LOOKS, "direct", "direct"])
        self.show(kernel(array.clause, report(array.name, array.owns)) if way == "direct"
                  else f"call look_{way}_{int(array.owns)}({array.name}, seen)\n",
                  self.host[array])
        self.refresh(array)

    def enter(self, array):
        """Attaches the pointer alone, as code that is not optimised does."""
        self.text += (f"!$omp target data map(to: {array.name})\ncontinue\n"
                      "!$omp end target data\n")
        self.refresh(array)

    def update(self, array):
        """Has the runtime write back all that it remembers of a record's pointers."""
        if "%" in array.name:
            record = array.name.partition("%")[0]
            self.text += f"!$omp target update {self.rng.choice(['to', 'from'])}({record}%n)\n"
        self.show(report(array.name, array.owns), self.host[array])

    def peek(self, array):
        if array.peek and array in self.device:
            clause = {"entered%p": "map(alloc: entered)",
                      "mapped%p": "map(mapper(bare), alloc: mapped)"}.get(array.name, "")
            self.show(kernel(clause, array.peek + "\n"), self.device[array])


def files(cases, is_split):
    bodies = "".join(f"subroutine case{case.seed}\ninteger :: seen(4)\n"
                     "integer, pointer :: spare_p(:)\ninteger, allocatable :: spare_a(:)\n"
                     f"{case.text}end subroutine\n" for case in cases)
    calls = "".join(f"if (n == 0 .or. n == {number}) call case{case.seed}\n"
                    for number, case in enumerate(cases, 1))
    program = f"""\
module cases
use routines
implicit none
contains
{SHOW}{bodies}end module
program main
use cases
n = command_argument_count()
resident = [(i, i = 1, 9)]
transient = resident + 100
!$omp target data map(to: resident, entered, mapped)
{calls}!$omp end target data
end program
"""
    return [LIBRARY, program] if is_split else [LIBRARY + program]
