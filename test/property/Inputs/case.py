"""One case: some variables and a run of constructs, written as MLIR while the model follows."""

import copy
import random

from choices import Chooser
from model import Model, add_demands, span
from shapes import POINTER_SIZE, Pointer, Record, Variable, parts, round_up
from spelling import PTR, Writer, entries

LOG_SIZE = 8192
DATA_OPS = {"enter": "omp.target_enter_data", "exit": "omp.target_exit_data",
            "update": "omp.target_update", "data": "omp.target_data"}


def runs(offsets):
    """Sorted offsets as (start, size) pairs."""
    starts = [i for i in sorted(offsets) if i - 1 not in offsets]
    ends = [i + 1 for i in sorted(offsets) if i + 1 not in offsets]
    return [(start, end - start) for start, end in zip(starts, ends)]


def with_words(item, change):
    result = copy.copy(item)
    result.words = frozenset(change(item.words))
    result.members = [with_words(member, change) for member in item.members]
    return result


class Case:
    """`text` is its MLIR, and `expected` has a (description, bytes) for each line it prints."""

    def __init__(self, seed):
        self.name, self.rng = f"case_{seed}", random.Random(seed)
        self.choose, self.out = Chooser(self.rng, self.name), Writer(self.rng)
        self.variables, self.expected, self.entered = [], [], []
        self.roots = [self.variable(self.choose.shape()) for _ in range(self.rng.randint(1, 3))]
        self.model = Model(self.variables)
        self.addresses = self.allocate()
        self.log = self.out.alloca(f"!llvm.array<{LOG_SIZE} x i8>")
        self.constructs(self.rng.randint(3, 8), set())
        mappers = Writer(self.rng)
        for mapper in reversed(self.choose.mappers):
            if any(f"@{mapper.name})" in line for line in self.out.lines + mappers.lines):
                mappers.mapper(mapper)
        self.text = "\n".join(mappers.lines + [f"llvm.func @{self.name}() {{"] + self.out.lines
                              + ["  llvm.return", "}", ""])

    def variable(self, shape):
        variable = Variable(len(self.variables), shape)
        self.variables.append(variable)
        for part, offset in parts(shape):
            if isinstance(part, Pointer):
                is_null = self.choose.chance(0.15)
                variable.pointers[offset] = None if is_null else self.variable(part.target)
            if isinstance(part, Pointer) or (isinstance(part, Record) and part.is_descriptor):
                variable.frozen |= span(offset, part.size)
        return variable

    def allocate(self):
        """Variables that touch one another show an entry that strays into its neighbour."""
        out = self.out
        if self.choose.chance(0.5):
            addresses = {v: out.alloca(v.shape.text) for v in self.variables}
        else:
            starts, end = {}, 0
            for v in self.variables:
                starts[v] = round_up(end, v.shape.align)
                end = starts[v] + v.shape.size
            block = out.alloca(f"!llvm.array<{end} x i8>")
            addresses = {v: out.element(block, [starts[v]]) for v in self.variables}
        null = out.value(f"llvm.mlir.zero : {PTR}")
        for v in self.variables:
            out.call("declare", addresses[v], v.shape.size, v.shape.align)
            for start, size in runs(v.frozen):
                out.call("freeze", v.number, start, size)
            for offset, pointee in v.pointers.items():
                out.call("point", v.number, offset, addresses.get(pointee, null))
        out.call("refill")
        return addresses

    def checkpoint(self, what):
        self.out.line(f"// Line {len(self.expected)} of the output follows.")
        self.out.call("checkpoint")
        for v in self.variables:
            where = f"after {what}, variable {v.number} ({self.addresses[v]}) on the"
            self.expected.append((f"{where} host", list(self.model.host[v])))
            self.expected.append((f"{where} device", self.model.device_bytes(v)))
        self.model.refill()

    def wait_if(self, is_deferred):
        if is_deferred:
            self.out.line("omp.taskwait")

    def candidate(self, kind):
        """A new list item, or one that was entered before, under another map type."""
        if self.entered and self.choose.chance(0.4):
            variable, item = self.rng.choice(self.entered)
            shared = {"update": [self.rng.choice(["to", "from"])],
                      "exit": ["delete"] if self.choose.chance(0.3) else []}.get(kind, [])
            return variable, with_words(item, lambda _: self.choose.words(kind, frozenset(shared)))
        variable = self.rng.choice(self.roots if self.choose.chance(0.85) else self.variables)
        return variable, self.choose.item(variable.shape, kind)

    def list_items(self, kind, held):
        """Items that a conforming program could name now, no two of them on one variable."""
        items, demands, taken = [], {}, set()
        wanted = self.rng.randint(1, 3)
        for _ in range(12):
            variable, item = self.candidate(kind)
            own = {}
            if not item.by_copy:
                add_demands(own, item, variable, in_kernel=kind == "target")
            if (len(items) == wanted or taken & {variable, *own} or not self.model.conforms(own)
                    or (kind == "exit" and held & own.keys())
                    or any(d.reserved and not d.named() for d in own.values())):
                continue
            if (kind != "exit" and own and self.choose.chance(0.2)
                    and self.model.is_present(own)):
                item = with_words(item, lambda words: words | {"present"})
            items.append((variable, item))
            demands.update(own)
            taken |= {variable, *own}
        return items, demands

    def constructs(self, count, held):
        """`held` are the variables of the data regions that are open."""
        for _ in range(count):
            kind = self.rng.choices(["target", "enter", "exit", "update", "data"],
                                    [4, 3, 2, 3, 2 if count > 1 else 0])[0]
            items, demands = self.list_items(kind, held)
            if not items:
                continue
            operands = [self.out.item(item, self.addresses[v]) for v, item in items]
            if kind == "target":
                self.target(items, operands, demands)
                continue
            names = [name for group in operands for name, _ in group]
            ending = " {" if kind == "data" else self.rng.choice([""] * 9 + [" nowait"])
            self.out.line(f"{DATA_OPS[kind]} {entries(names)}{ending}")
            self.wait_if(ending == " nowait")
            {"exit": self.model.leave, "update": self.model.update}.get(
                kind, self.model.enter)(demands)
            self.entered += items if kind in ("enter", "data") else []
            self.checkpoint(kind)
            if kind == "data":
                self.constructs(self.rng.randint(1, count // 2), held | demands.keys())
                self.out.line("omp.terminator }")
                self.model.leave(demands)
                self.checkpoint("the end of data")

    def target(self, items, operands, demands):
        out = self.out
        log = out.info(self.log, f"!llvm.array<{LOG_SIZE} x i8>", {"from"})
        arguments = {name: out.name() for group in operands for name, _ in group}
        pairs = [f"{name} -> {argument}" for name, argument in arguments.items()]
        self.rng.shuffle(pairs)
        mode = "kernel_type(generic) " if self.choose.is_new else ""
        is_deferred = self.choose.chance(0.1)
        mode += "nowait " if is_deferred else ""
        out.line(f"omp.target {mode}{entries(pairs + [log + ' -> %log'])} {{")
        self.model.enter(demands)
        seen = []
        for (variable, item), group in zip(items, operands):
            name, offset = self.rng.choice([pair for pair in group if pair[1] is not None])
            self.use(variable, item, out.element(arguments[name], [-offset]), demands, seen)
        out.line("omp.terminator }")
        self.wait_if(is_deferred)
        self.model.leave(demands)
        out.call("show", self.log, len(seen))
        self.expected.append(("what the kernel read", seen))
        self.checkpoint("target")

    def use(self, variable, item, address, demands, seen):
        """The kernel reads what the item names, in the variable and behind its pointers."""
        device = self.model.device
        if item.by_copy:
            whole = span(0, variable.shape.size)
            self.touch(variable, dict(enumerate(self.model.host[variable])), whole, address, seen)
            return
        named = demands[variable].named()
        for offset, pointee in variable.pointers.items():
            if pointee in demands and demands[pointee].named() and (
                    (item.is_pointee and variable not in device)
                    or (offset in named and self.model.leads_to_device(variable, offset))):
                slot = self.out.element(address, [offset])
                data = self.out.value(f"llvm.load {slot} : {PTR} -> {PTR}")
                self.touch(pointee, device[pointee].bytes, demands[pointee].named(), data, seen)
        if named and not (item.is_partial and self.choose.is_new and len(named) == POINTER_SIZE
                          and item.members[0].is_pointee):
            self.touch(variable, device[variable].bytes, named, address, seen)

    def touch(self, variable, contents, offsets, address, seen):
        out = self.out
        for start, size in runs(offsets):
            if len(seen) + size > LOG_SIZE or self.choose.chance(0.1):
                continue
            sink, source = out.element("%log", [len(seen)]), out.element(address, [start])
            out.line(f'"llvm.intr.memcpy"({sink}, {source}, {out.constant(size)}) '
                     f"<{{isVolatile = false}}> : ({PTR}, {PTR}, i64) -> ()")
            seen += [contents[i] for i in range(start, start + size)]
        for start, size in runs(offsets - variable.frozen) if self.choose.chance(0.7) else []:
            stamp = self.rng.randrange(128)
            sink, value = out.element(address, [start]), out.constant(stamp, 8)
            out.line(f'"llvm.intr.memset"({sink}, {value}, {out.constant(size)}) '
                     f"<{{isVolatile = false}}> : ({PTR}, i8, i64) -> ()")
            contents.update(dict.fromkeys(span(start, size), stamp))
