"""One random sequence of steps, as a Fortran subroutine, with what it must print after each.

A step is a method that changes the model and returns its statements. If the model refuses it,
the model is put back and another is drawn.
"""

import copy
import random

from model import Clause, Model, Refused, View, require
from variables import PLAIN, RECORDS, Field, Holder, Record

STEPS = 40
MODULUS = 1009


def names(items):
    return ", ".join(item.name for item in items)


def spell(clause):
    return f"map({'always, ' * clause.always}{clause.motion}: {names(clause.items)})"


class Case:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.families = self.random.sample(PLAIN, self.random.choice([1, 1, 2]))
        if len(self.families) == 1:
            self.families.append(RECORDS[seed % len(RECORDS)])
        self.holders = [holder for family in self.families for holder in family.holders]
        self.records = [record for family in self.families for record in family.records]
        self.fields = [item for record in self.records for item in record.fields]
        self.model = Model(self.holders, self.records)
        self.body, self.expected = [], []

        weights = {self.allocate: 3, self.deallocate: 2, self.renew: 2, self.move: 2,
                   self.point: 2, self.swap: 3, self.write: 1, self.enter: 5, self.exit: 5,
                   self.update: 5, self.open_region: 1, self.close_region: 2, self.kernel: 8}
        if self.records and self.random.random() < 0.8:
            self.attempt(lambda: self.enter(Clause("to", self.records)))
        for holder in self.pick(self.holders, len(self.holders) // 2 + 1):
            self.attempt(lambda: self.allocate(holder))
        while len(self.expected) < STEPS:
            self.attempt(*self.random.choices(list(weights), list(weights.values())))
        self.finish()

    def attempt(self, step):
        before = copy.deepcopy(self.model)
        try:
            statements = step()
        except Refused:
            self.model = before
            return False
        masks, lines = self.model.observe()
        self.body += [*statements, f"call look({len(self.expected)}, {masks})"]
        self.expected.append((statements[0], lines))
        return True

    def finish(self):
        """Brings back what only the device has, so that the last kernels are checked too."""
        while self.model.regions:
            if not self.attempt(self.close_region):
                # Its copy back would overwrite newer values, so the program stops before it.
                self.body += ["stop"] + ["!$omp end target data"] * len(self.model.regions)
                return
        for item in self.holders + self.fields:
            if (item in self.fields or self.model.views[item]) \
                    and None in self.model.values(item).host:
                self.attempt(lambda: self.update("from", item))
        # To return would free data that are still mapped.
        self.body.append("stop")

    def pick(self, candidates, count=1):
        require(len(candidates) >= count)
        return self.random.sample(candidates, count)

    def kind(self, is_pointer):
        return [holder for holder in self.holders if holder.is_pointer == is_pointer]

    def allocated(self):
        return [holder for holder in self.holders if self.model.views[holder]]

    def numbers(self, count):
        return [self.random.randrange(MODULUS) for _ in range(count)]

    def allocate(self, holder=None):
        holder = holder or self.random.choice(self.holders)
        lower, values = self.random.randint(-2, 3), self.numbers(self.random.randint(1, 5))
        self.model.allocate(holder, lower, values)
        return [f"allocate({holder.name}({lower}:{lower + len(values) - 1}))",
                f"{holder.name}(:) = {values}"]

    def deallocate(self, holder=None):
        holder = holder or self.random.choice(self.holders)
        dangling = self.model.deallocate(holder)
        return [f"deallocate({holder.name})"] + [f"nullify({names(dangling)})"] * bool(dangling)

    def renew(self):
        """Gives a mapped holder a new array. The allocator may well return the old address."""
        holder, = self.pick(self.allocated())
        require(self.model.values(holder).count)
        return (self.exit(Clause(self.random.choice(["from", "delete"]), [holder]))
                + self.deallocate(holder) + self.allocate(holder))

    def move(self):
        source, target = self.pick(self.kind(False), 2)
        require(self.model.views[source] and not self.model.views[target])
        self.model.point(target, self.model.views[source])
        self.model.point(source, None)
        return [f"call move_alloc({source.name}, {target.name})"]

    def point(self):
        pointer, = self.pick(self.kind(True))
        target = self.random.choice([*self.allocated(), None])
        view = self.model.views.get(target)
        is_shifted = view and self.random.random() < 0.3
        if is_shifted:
            view = View(view.array, self.random.randint(-2, 3))
        require(view != self.model.views[pointer])
        self.model.point(pointer, view)
        bounds = f"({view.lower}:)" if is_shifted else ""
        return [f"{pointer.name}{bounds} => {target.name if target else 'null()'}"]

    def swap(self):
        x, y = self.pick(self.kind(self.random.random() < 0.5), 2)
        first, second = self.model.views[x], self.model.views[y]
        require(first != second)
        self.model.point(x, second)
        self.model.point(y, first)
        if x.is_pointer:
            return [f"spare_p => {x.name}; {x.name} => {y.name}; {y.name} => spare_p"]
        return [f"call move_alloc({x.name}, spare_a); call move_alloc({y.name}, {x.name})",
                f"call move_alloc(spare_a, {y.name})"]

    def write(self):
        item, = self.pick(self.allocated() + self.fields)
        values = self.numbers(len(self.model.values(item).host))
        self.model.values(item).write(False, values)
        return [f"{item.name} = {values[0]}" if item in self.fields
                else f"{item.name}(:) = {values}"]

    def clause(self, motions, items=None):
        if not items:
            candidates = self.holders + self.allocated() * 2 + self.fields + self.records * 2
            items = list(dict.fromkeys(self.pick(candidates, self.random.randint(1, 2))))
        for record in self.records:
            if record in items:
                items = [record] + [item for item in items
                                    if item is not record and item not in record.fields]
                items += [holder for holder in record.holders if holder not in items
                          and self.model.views[holder] and self.random.random() < 0.6]
        # The components in one construct must lie in one element of an array.
        require(len({item.name if isinstance(item, Record) else item.element
                     for item in items} - {None}) < 2)
        motion = self.random.choice(motions)
        moves = motion in ("to", "from", "tofrom")
        return Clause(motion, items, moves and self.random.random() < 0.2)

    def enter(self, clause=None):
        clause = clause or self.clause(["to", "to", "to", "alloc"])
        self.model.enter(clause)
        return [f"!$omp target enter data {spell(clause)}"]

    def exit(self, clause=None):
        clause = clause or self.clause(["from", "from", "release", "delete"])
        held = self.model.hold(clause)
        is_idle = not any(self.model.arrays[array].count for array in held.arrays)
        require(not is_idle or any(self.model.groups(clause)) or self.random.random() < 0.2)
        self.model.leave(held)
        return [f"!$omp target exit data {spell(clause)}"]

    def update(self, direction=None, item=None):
        part, section = slice(None), ""
        if not item:
            direction = self.random.choice(["to", "from", "from"])
            item, = self.pick(self.allocated() + self.fields + self.records)
            if isinstance(item, Holder):
                require(self.model.values(item).count or self.random.random() < 0.1)
                if self.random.random() < 0.3:
                    part, section = self.section(item)
        self.model.update(direction, item, part)
        return [f"!$omp target update {direction}({item.name}{section})"]

    def section(self, holder):
        lower, length = self.model.views[holder].lower, len(self.model.values(holder).host)
        start, stop = sorted(self.random.sample(range(length + 1), 2))
        return slice(start, stop), f"({lower + start}:{lower + stop - 1})"

    def open_region(self):
        require(len(self.model.regions) < 2)
        clause = self.clause(["to", "from", "tofrom", "tofrom", "alloc"])
        self.model.regions.append(self.model.enter(clause))
        return [f"!$omp target data {spell(clause)}"]

    def close_region(self):
        require(self.model.regions)
        self.model.leave(self.model.regions.pop())
        return ["!$omp end target data"]

    def kernel(self):
        """Changes one array or field, by way of another and of the bounds that the device sees."""
        used = self.pick(self.allocated() + self.fields, self.random.randint(1, 2))
        require(used[0] in self.holders or self.random.random() < 0.4)
        if self.random.random() < 0.5:
            clause = self.clause(["tofrom", "tofrom", "to", "alloc"], used)
            directive = f"!$omp target {spell(clause)}"
        else:
            for item in used:
                if item.record:
                    self.model.require_reachable(item)
            clause = Clause("tofrom", [item for item in used if not item.record])
            directive = "!$omp target"
        held = self.model.enter(clause)
        statements = self.compute(used[0], used[-1])
        self.model.leave(held)
        return [directive, *statements, "!$omp end target"]

    def compute(self, target, source):
        added = self.model.values(source).read_on_device()[-1]
        old = self.model.values(target).read_on_device()
        last = source.name if source in self.fields else f"{source.name}(ubound({source.name}, 1))"
        if isinstance(target, Field):
            self.model.values(target).write(True, [(3 * old[0] + added + 1) % MODULUS])
            return [f"{target.name} = mod(3 * {target.name} + {last} + 1, {MODULUS})"]
        new = [(3 * value + added + i + 2) % MODULUS
               for i, value in enumerate(old, self.model.views[target].lower)]
        self.model.values(target).write(True, new)
        x = target.name
        return [f"do i = lbound({x}, 1), ubound({x}, 1)",
                f"  {x}(i) = mod(3 * {x}(i) + {last} + i + 2, {MODULUS})", "end do"]

    def text(self):
        shown = [f"{'pointer' if holder.is_pointer else 'allocatable'}('{holder.name}', "
                 f"{holder.name}" for holder in self.holders]
        shown += [f"field('{item.name}', {item.name}" for item in self.fields]
        shown += [f"record('{record.name}', c_loc({record.name})" for record in self.records]
        return "\n".join([
            f"subroutine case{self.seed}()", "use report", "implicit none", "integer :: i",
            "integer, allocatable, target :: spare_a(:)", "integer, pointer :: spare_p(:)",
            *(line for family in self.families for line in family.declarations),
            *(line for family in self.families for line in family.setup),
            *self.body,
            "contains", "subroutine look(step, masks)", "integer :: step, masks(*)",
            "call show('step', [step])",
            *(f"call show_{call}, masks({k}))" for k, call in enumerate(shown, 1)),
            "end subroutine", "end subroutine", ""])
