"""Writes cases as MLIR. A variable is the SSA value of its address, and a place is computed
anew wherever it is used.
"""

from contextlib import contextmanager

from shapes import FOLLOW, LENGTH, NUMBERS, RECORDS, Pointer, Record
from statements import variables_in

SUFFIX = ".mlir"
PTR = "!llvm.ptr"
MOTION = {"alloc": "storage"}
ON_ENTER = {"tofrom": "to", "from": "alloc"}
ON_EXIT = {"tofrom": "from", "to": "alloc"}


def type_of(shape):
    if isinstance(shape, Record):
        return f"!llvm.struct<({', '.join(type_of(field) for _, field in shape.fields)})>"
    return PTR if isinstance(shape, Pointer) else f"!llvm.array<{LENGTH} x i32>"


def recipe_name(shape):
    return getattr(shape, "name", type(shape).__name__.lower())


def recipes(shape):
    name, text = recipe_name(shape), type_of(shape)
    return f"""\
omp.private {{type = private}} @private_{name} : {text}
omp.private {{type = firstprivate}} @firstprivate_{name} : {text} copy {{
^bb0(%from: {PTR}, %to: {PTR}):
  %value = llvm.load %from : {PTR} -> {text}
  llvm.store %value, %to : {text}, {PTR}
  omp.yield(%to : {PTR})
}}
"""


PRELUDE = "".join(map(recipes, [NUMBERS, Pointer(NUMBERS), *RECORDS])) + f"""\
omp.declare_reduction @add : i32 init {{
^bb0(%original: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
}} combiner {{
^bb0(%a: i32, %b: i32):
  %sum = llvm.add %a, %b : i32
  omp.yield(%sum : i32)
}}
llvm.func @malloc(i64) -> {PTR}
llvm.func @printf({PTR}, ...) -> i32
llvm.func @omp_get_num_threads() -> i32
llvm.mlir.global internal constant @format("case %d: %d %d %d %d\\0A\\00")
"""


def pointers(count):
    return ", ".join([PTR] * count)


class Writer:
    def __init__(self, case):
        self.case, self.lines, self.names = case, [], {}
        self.count = self.indent = self.entry = 0

    def line(self, text):
        self.lines.append("  " * self.indent + text)

    def fresh(self, sigil="%t"):
        self.count += 1
        return f"{sigil}{self.count}"

    def value(self, text, name=None):
        name = name or self.fresh()
        self.line(f"{name} = {text}")
        return name

    def constant(self, number, kind="i32"):
        return self.value(f"llvm.mlir.constant({number} : {kind}) : {kind}")

    def load(self, address, kind=PTR):
        return self.value(f"llvm.load {address} : {PTR} -> {kind}")

    def store(self, value, address, kind=PTR):
        self.line(f"llvm.store {value}, {address} : {kind}, {PTR}")

    def part(self, address, shape, index):
        return self.value(f"llvm.getelementptr {address}[0, {index}] : ({PTR}) -> {PTR}, "
                          + type_of(shape))

    def alloca(self, kind, name=None):
        """At the start of the function or kernel, as a front end would have it."""
        later, self.lines = self.lines[self.entry:], self.lines[:self.entry]
        name = self.value(f"llvm.alloca {self.constant(1)} x {kind} : (i32) -> {PTR}", name)
        self.lines += later
        return name

    def malloc(self, name=None):
        return self.value(f"llvm.call @malloc({self.constant(32, 'i64')}) : (i64) -> {PTR}", name)

    @contextmanager
    def nested(self, head, end="omp.terminator", names=None, has_stack=False):
        outer = self.names, self.entry
        self.line(head + " {")
        self.indent += 1
        self.names = {**self.names, **(names or {})}
        self.entry = len(self.lines) if has_stack else self.entry
        yield
        if end:
            self.line(end)
        self.indent -= 1
        self.line("}")
        self.names, self.entry = outer

    def address(self, place):
        address = self.names.get(place.variable) or self.value(
            f"llvm.mlir.addressof @{place.variable.name} : {PTR}")
        for shape, step in place.walk():
            address = (self.load(address) if step == FOLLOW
                       else self.part(address, shape, shape.index(step)))
        return address

    def element(self, place, index):
        return self.part(self.address(place), NUMBERS, index)

    def run(self, statements):
        for statement in statements:
            getattr(self, type(statement).__name__.lower())(statement)

    def fill(self, s):
        numbers = f"dense<{list(range(s.first, s.first + LENGTH))}> : tensor<{LENGTH}xi32>"
        array = self.value(f"llvm.mlir.constant({numbers}) : {type_of(NUMBERS)}")
        self.store(array, self.address(s.place), type_of(NUMBERS))

    def assign(self, s, address=None):
        address, total = address or self.element(s.place, s.index), self.constant(s.constant)
        terms = [self.element(s.source, s.source_index)] if s.source else []
        for term in terms + [address] * s.accumulates:
            total = self.value(f"llvm.add {total}, {self.load(term, 'i32')} : i32")
        self.store(total, address, "i32")

    def reduce(self, s):
        original = self.element(s.turn.place, s.turn.index)
        own, index = self.fresh(), self.fresh()
        zero, one, two = map(self.constant, range(3))
        loop = f"omp.loop_nest ({index}) : i32 = ({zero}) to ({two}) step ({one})"
        with self.nested(f"omp.parallel num_threads({two} : i32)"):
            with self.nested(f"omp.wsloop reduction(@add {original} -> {own} : {PTR})", None):
                with self.nested(loop, "omp.yield"):
                    self.assign(s.turn, own)

    def show(self, s):
        address = self.address(s.place)
        values = [self.load(self.part(address, NUMBERS, i), "i32") for i in range(LENGTH)]
        text = self.value(f"llvm.mlir.addressof @format : {PTR}")
        self.value(f"llvm.call @printf({text}, {self.constant(self.case.seed)}, "
                   f"{', '.join(values)}) vararg(!llvm.func<i32 (ptr, ...)>) : "
                   f"({PTR}{', i32' * (LENGTH + 1)}) -> i32")

    def allocate(self, s):
        self.store(self.malloc(), self.address(s.slot))

    def point(self, s):
        self.store(self.address(s.target), self.address(s.slot))

    def swap(self, s):
        slots = self.address(s.first), self.address(s.second)
        for value, slot in zip([self.load(slot) for slot in slots], reversed(slots)):
            self.store(value, slot)

    def truth(self):
        threads = self.value("llvm.call @omp_get_num_threads() : () -> i32")
        return self.value(f'llvm.icmp "sgt" {threads}, {self.constant(0)} : i32')

    def alias(self, s):
        address, name = self.address(s.place), self.fresh(f"%{s.name.name}_")
        if s.way == "select":
            self.value(f"llvm.select {self.truth()}, {address}, {self.address(s.decoy)} "
                       f": i1, {PTR}", name)
        elif s.way == "branch":
            other, join, decoy = self.fresh("^b"), self.fresh("^b"), self.address(s.decoy)
            self.line(f"llvm.cond_br {self.truth()}, {join}({address} : {PTR}), {other}")
            self.line(f"{other}:")
            self.line(f"llvm.br {join}({decoy} : {PTR})")
            self.line(f"{join}({name}: {PTR}):")
        elif s.way == "cell":
            cell = self.alloca(PTR)
            self.store(self.address(s.decoy), cell)
            self.store(address, cell)
            self.value(f"llvm.load {cell} : {PTR} -> {PTR}", name)
        else:
            number = self.value(f"llvm.ptrtoint {address} : {PTR} to i64")
            self.value(f"llvm.inttoptr {number} : i64 to {PTR}", name)
        self.names[s.name] = name
        self.run(s.body)

    def twice(self, s):
        head, end, again = self.fresh("^b"), self.fresh("^b"), self.fresh()
        self.line(f"llvm.br {head}({self.constant(1, 'i1')} : i1)")
        self.line(f"{head}({again}: i1):")
        self.run(s.body)
        self.line(f"llvm.cond_br {again}, {head}({self.constant(0, 'i1')} : i1), {end}")
        self.line(f"{end}:")

    def private(self, s):
        own, recipe = self.fresh(), f"@{s.clause}_{recipe_name(s.variable.shape)}"
        head = (f"omp.parallel num_threads({self.constant(2)} : i32) "
                f"private({recipe} {self.names[s.variable]} -> {own} : {PTR})")
        with self.nested(head, names={s.variable: own}, has_stack=True), self.nested("omp.master"):
            self.run(s.body)

    def call(self, s):
        arguments = [self.address(place) for place in s.arguments]
        self.line(f"llvm.call @{s.routine.name}({', '.join(arguments)}) : "
                  f"({pointers(len(arguments))}) -> ()")

    def info(self, place, address, shape, words, rest=""):
        name = ".".join((place.variable.name,) + place.steps)
        return self.value(f"omp.map.info var_ptr({address} : {PTR}, {type_of(shape)}) "
                          f"map_clauses({', '.join(words)}) capture(ByRef){rest} "
                          f'name("{name}") -> {PTR}')

    def link(self, item, link, holder, shape, words_for):
        """The maps of a link's data and of its attachment, in a list each."""
        is_field = isinstance(shape, Record)
        slot = self.part(holder, shape, shape.index(link.slot.steps[-1])) if is_field else holder
        target, pointee = link.slot.shape.target, link.slot / FOLLOW
        if link.attach == "implied":
            rest = f" var_ptr_ptr({slot} : {PTR})"
            variable = slot if item.is_loose else holder
            return [self.info(pointee, variable, target, words_for(link.motion), rest)], []
        if is_field and shape.index(link.slot.steps[-1]) == 0:
            # Or the record would pass for a descriptor, all of which stays as it was attached.
            holder, shape = slot, link.slot.shape
        rest, data, attach = f" var_ptr_ptr({slot} : {PTR}, {type_of(target)})", [], []
        if link.motion:
            words = words_for(link.motion) + ["ref_ptee"] * (not is_field)
            data.append(self.info(pointee, holder, shape, words, rest))
        if link.attach != "never" and words_for("to") == ["to"]:
            words = ["always"] * (link.attach == "always") + ["attach", "ref_ptr", "ref_ptee"]
            attach.append(self.info(link.slot, holder, shape, words, rest))
        return data, attach

    def operands(self, item, words_for):
        """The operands for a map, its own first."""
        place = item.place or item.links[0].slot
        address, members, attachments = self.address(place), [], []
        for link in item.links:
            data, attach = self.link(item, link, address, place.shape, words_for)
            members += data
            attachments += attach
        if not item.place:
            return members + attachments
        rest, is_record = "", isinstance(place.shape, Record)
        if members and not item.is_loose and (is_record or item.links[0].attach == "implied"):
            paths = ", ".join(f"[{place.shape.index(link.slot.steps[-1]) if is_record else 0}]"
                              for link in item.links)
            rest = f" members({', '.join(members)} : {paths} : {pointers(len(members))})"
        words = ["always"] * item.always + words_for(item.motion)
        return [self.info(place, address, place.shape, words, rest)] + members + attachments

    def clause(self, maps, changes, extra=()):
        def words_for(motion):
            motion = changes.get(motion, motion)
            return [MOTION.get(motion, motion), *extra]

        names = [name for item in maps for name in self.operands(item, words_for)]
        return f"map_entries({', '.join(names)} : {pointers(len(names))})"

    def update(self, s):
        name = self.info(s.place, self.address(s.place), NUMBERS, [s.motion])
        self.line(f"omp.target_update map_entries({name} : {PTR})")

    def region(self, s):
        if s.form == "data":
            with self.nested(f"omp.target_data {self.clause(s.maps, {})}"):
                self.run(s.body)
            return
        self.line(f"omp.target_enter_data {self.clause(s.maps, ON_ENTER)}")
        self.run(s.body)
        extra = ["delete"] * (s.form == "delete")
        self.line(f"omp.target_exit_data {self.clause(s.maps, ON_EXIT, extra)}")

    def kernel(self, s):
        pairs, names = [], {}
        for item in s.maps:
            operands = self.operands(item, lambda motion: [MOTION.get(motion, motion)])
            arguments = [self.fresh("%d") for _ in operands]
            pairs += map("{} -> {}".format, operands, arguments)
            names[item.name] = arguments[0]
        head = f"omp.target map_entries({', '.join(pairs)} : {pointers(len(pairs))})"
        with self.nested(head, names=names, has_stack=True):
            self.run(s.body)

    def function(self, name, parameters, body, variables=(), linkage=""):
        names = {variable: "%" + variable.name for variable in parameters}
        with self.nested(f"llvm.func {linkage}{signature(name, parameters)}", "llvm.return", names,
                         has_stack=True):
            for variable in variables:
                if variable.storage == "local":
                    self.names[variable] = self.alloca(type_of(variable.shape), "%" + variable.name)
                elif variable.storage == "heap":
                    self.names[variable] = self.malloc("%" + variable.name)
            self.run(body)
        return "\n".join(self.lines) + "\n"


def signature(name, parameters):
    return f"@{name}(" + ", ".join(f"%{p.name}: {PTR}" + " {llvm.noalias}" * (not p.is_target)
                                   for p in parameters) + ")"


def define_global(variable, linkage):
    text = type_of(variable.shape)
    return (f"llvm.mlir.global {linkage} @{variable.name}() : {text} {{\n"
            f"  %zero = llvm.mlir.zero : {text}\n  llvm.return %zero : {text}\n}}\n")


def main(cases):
    """Runs all cases, or with N arguments only the Nth."""
    writer = Writer(None)
    with writer.nested(f"llvm.func @main(%argc: i32, %argv: {PTR}) -> i32", None):
        run_all = writer.value(f'llvm.icmp "eq" %argc, {writer.constant(1)} : i32')
        for number, case in enumerate(cases, 2):
            chosen = writer.value(f'llvm.icmp "eq" %argc, {writer.constant(number)} : i32')
            runs = writer.value(f"llvm.or {run_all}, {chosen} : i1")
            writer.line(f"llvm.cond_br {runs}, ^run{number}, ^after{number}")
            writer.line(f"^run{number}: llvm.call @case{case.seed}() : () -> ()")
            writer.line(f"llvm.br ^after{number}")
            writer.line(f"^after{number}:")
        writer.line(f"llvm.return {writer.constant(0)} : i32")
    return "\n".join(writer.lines) + "\n"


def files(cases, is_split):
    """The text of each file. A split program has the host routines in a file of their own."""
    library = program = ""
    for case in cases:
        for routine in case.routines:
            text = Writer(case).function(routine.name, routine.parameters, routine.body,
                                         linkage="internal " * routine.on_device)
            library += text
            if is_split:
                program += (text if routine.on_device
                            else f"llvm.func {signature(routine.name, routine.parameters)}\n")
        shared = variables_in([routine.body for routine in case.routines])
        for variable in case.model.globals:
            if is_split and variable in shared:
                library += f"llvm.mlir.global external @{variable.name}() : " \
                           f"{type_of(variable.shape)}\n"
            program += define_global(variable, "external" if variable in shared else "internal")
        program += Writer(case).function(f"case{case.seed}", [], case.body, case.frame.names)
    program += main(cases)
    return [PRELUDE + library, PRELUDE + program] if is_split else [PRELUDE + library + program]
