"""Writes cases as Fortran. One module holds the types, the globals and the routines, and each
case is a subroutine of a second.
"""

from contextlib import contextmanager

from shapes import FOLLOW, LENGTH, RECORDS, Pointer, Record, Variable

SUFFIX = ".f90"
ON_ENTER = {"tofrom": "to", "from": "alloc"}
ON_EXIT = {"tofrom": "from", "to": "release", "alloc": "release"}

SHOW = """\
subroutine show(seed, a, b, c, d)
  integer, value :: seed, a, b, c, d
  print '(a, i0, a, *(1x, i0))', 'case ', seed, ':', a, b, c, d
end subroutine
"""


def declaration(variable):
    shape, attributes = variable.shape, [", target"] * variable.is_target
    extent = ":" if variable.assumes_shape else LENGTH
    if isinstance(shape, Pointer):
        attributes = [", allocatable", *attributes] if shape.owns else [", pointer"]
        shape, extent = shape.target, ":"
    if isinstance(shape, Record):
        return f"type({shape.name}){''.join(attributes)} :: {variable.name}"
    return f"integer{''.join(attributes)} :: {variable.name}({extent})"


def definition(record):
    fields = "".join(f"  {declaration(Variable(name, shape, is_target=False))}\n"
                     for name, shape in record.fields)
    return f"type {record.name}\n{fields}end type\n"


def spell(place):
    return "%".join([place.variable.name] + [step for step in place.steps if step != FOLLOW])


def clauses(maps, changes):
    items = []
    for item in maps:
        parts = [(item.place, item.motion)] * (not item.is_partial)
        parts += [(link.slot, link.motion) for link in item.links if link.slot.steps]
        items += [f" &\n    !$omp map({'always, ' * item.always}{changes.get(motion, motion)}: "
                  f"{spell(place)})" for place, motion in parts if not item.is_implicit]
    return "".join(items)


class Writer:
    def __init__(self, case):
        self.case = case
        self.lines, self.indent, self.count = [], 0, 0

    def line(self, text):
        self.lines.append("  " * self.indent + text)

    @contextmanager
    def nested(self, head, end):
        self.line(head)
        self.indent += 1
        yield
        self.indent -= 1
        self.line(end)

    @contextmanager
    def temporary(self, shape, name=None):
        self.count += 1
        name = name or f"t{self.count}"
        if "!$omp" in self.lines[-1]:
            self.line("continue")  # or the block would be all of the construct
        with self.nested("block", "end block"):
            self.line(declaration(Variable(name, shape)) if shape else f"integer :: {name}")
            yield name

    def run(self, statements):
        for statement in statements:
            getattr(self, type(statement).__name__.lower())(statement)

    def fill(self, s):
        for i in range(LENGTH):
            self.line(f"{spell(s.place)}({i + 1}) = {s.first + i}")

    def assign(self, s):
        element = f"{spell(s.place)}({s.index + 1})"
        terms = [f"{spell(s.source)}({s.source_index + 1})"] if s.source else []
        terms += [element] * s.accumulates + [str(s.constant)]
        self.line(f"{element} = {' + '.join(terms)}")

    def reduce(self, s):
        head = f"!$omp parallel num_threads(2) reduction(+: {spell(s.turn.place)})"
        with self.nested(head, "!$omp end parallel"):
            with self.nested("!$omp sections", "!$omp end sections"):
                for _ in range(2):
                    self.line("!$omp section")
                    self.assign(s.turn)

    def show(self, s):
        elements = ", ".join(f"{spell(s.place)}({i + 1})" for i in range(LENGTH))
        self.line(f"call show({self.case.seed}, {elements})")

    def allocate(self, s):
        self.line(f"allocate({spell(s.slot)}({LENGTH}))")

    def point(self, s):
        self.line(f"{spell(s.slot)} => {spell(s.target)}")

    def swap(self, s):
        move = "call move_alloc({1}, {0})" if s.first.shape.owns else "{0} => {1}"
        with self.temporary(s.first.shape) as spare:
            ring = [spare, spell(s.first), spell(s.second), spare]
            for to, source in zip(ring, ring[1:]):
                self.line(move.format(to, source))

    def alias(self, s):
        if s.way == "associate":
            with self.nested(f"associate ({s.name.name} => {spell(s.place)})", "end associate"):
                self.run(s.body)
            return
        with self.temporary(Pointer(s.name.shape), s.name.name) as name:
            self.line(f"{name} => {spell(s.decoy)}")
            condition = "if (omp_get_num_threads() > 0) " * (s.way == "branch")
            self.line(f"{condition}{name} => {spell(s.place)}")
            self.run(s.body)

    def twice(self, s):
        with self.temporary(None) as turn, self.nested(f"do {turn} = 1, 2", "end do"):
            self.run(s.body)

    def private(self, s):
        head = f"!$omp parallel num_threads(2) {s.clause}({s.variable.name})"
        with self.nested(head, "!$omp end parallel"):
            with self.nested("!$omp masked", "!$omp end masked"):
                self.run(s.body)

    def call(self, s):
        self.line(f"call {s.routine.name}({', '.join(map(spell, s.arguments))})")

    def update(self, s):
        self.line(f"!$omp target update {s.motion}({spell(s.place)})")

    def region(self, s):
        if s.form == "data":
            with self.nested("!$omp target data" + clauses(s.maps, {}), "!$omp end target data"):
                self.run(s.body)
        else:
            with self.nested("!$omp target enter data" + clauses(s.maps, ON_ENTER),
                             "!$omp target exit data" + clauses(s.maps, ON_EXIT)):
                self.run(s.body)

    def kernel(self, s):
        with self.nested("!$omp target" + clauses(s.maps, {}), "!$omp end target"):
            self.run(s.body)

    def subroutine(self, name, parameters, body, variables=(), on_device=False):
        head = f"subroutine {name}({', '.join(parameter.name for parameter in parameters)})"
        with self.nested(head, "end subroutine"):
            if on_device:
                self.line("!$omp declare target")
            for variable in [*parameters, *variables]:
                if variable.storage != "global":
                    self.line(declaration(variable))
            self.run(body)
        return "\n".join(self.lines) + "\n"


def main(cases):
    """Runs all cases, or with N arguments only the Nth."""
    calls = "".join(f"if (n == 0 .or. n == {number}) call case{case.seed}\n"
                    for number, case in enumerate(cases, 1))
    return f"program main\nuse cases\nn = command_argument_count()\n{calls}end program\n"


def files(cases, is_split):
    """The text of each file. A split program has a file for each module."""
    variables = "".join(declaration(variable) + "\n" for case in cases
                        for variable in case.model.globals)
    routines = "".join(Writer(case).subroutine(r.name, r.parameters, r.body, on_device=r.on_device)
                       for case in cases for r in case.routines)
    bodies = "".join(Writer(case).subroutine(f"case{case.seed}", [], case.body, case.frame.names)
                     for case in cases)
    library = ("module routines\nuse omp_lib, only: omp_get_num_threads\nimplicit none\n"
               f"{''.join(map(definition, RECORDS))}{variables}contains\n{routines}end module\n")
    program = (f"module cases\nuse routines\nimplicit none\ncontains\n{SHOW}{bodies}"
               f"end module\n{main(cases)}")
    return [library, program] if is_split else [library + program]
