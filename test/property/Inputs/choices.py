"""Random types, and random list items for them."""

from shapes import Array, Map, Mapper, Pointer, Record, Scalar, follow

I8, I32, I64 = Scalar("i8", 1, 1), Scalar("i32", 4, 4), Scalar("i64", 8, 8)
SCALARS = [I8, I32, I64, Scalar("i1", 1, 1), Scalar("i16", 2, 2), Scalar("i24", 4, 4),
           Scalar("i128", 16, 16), Scalar("f16", 2, 2), Scalar("f64", 8, 8),
           Scalar("f80", 16, 16), Scalar("vector<3xf32>", 16, 16)]


def paths_in(record, prefix=()):
    for index, item in enumerate(record.fields):
        yield prefix + (index,)
        if isinstance(item, Record):
            yield from paths_in(item, prefix + (index,))
        elif isinstance(item, Array) and isinstance(item.element, Record):
            for subscript in range(item.extents[0]):
                yield from paths_in(item.element, prefix + (index, subscript))


class Chooser:
    """A case keeps to one generation's spelling, as a front end does."""

    def __init__(self, rng, prefix):
        self.rng, self.prefix, self.mappers = rng, prefix, []
        self.is_new = rng.random() < 0.5

    def chance(self, probability):
        return self.rng.random() < probability

    def array(self, element):
        rank = self.rng.choice([1, 1, 2, 3]) if isinstance(element, Scalar) else 1
        return Array(element, [self.rng.randint(1, 7 - rank if isinstance(element, Scalar) else 3)
                               for _ in range(rank)])

    def pointer(self):
        return Pointer(self.array(self.record(1) if self.chance(0.1)
                                  else self.rng.choice(SCALARS)))

    def descriptor(self):
        layout = [self.pointer(), I64, I32, I8, I8, I8, I8]
        if self.chance(0.3):
            layout = [I64, self.pointer(), Array(I32, [4])]
        return Record(layout, is_descriptor=True)

    def record(self, depth=0):
        return Record([self.shape(depth + 1) for _ in range(self.rng.randint(1, 5 - depth))])

    def shape(self, depth=0):
        weights = [[1, 3, 1, 2, 8, 2], [5, 3, 3, 1, 2, 0.5], [5, 2, 2, 1, 0, 0]][depth]
        kind = self.rng.choices(["scalar", "array", "pointer", "descriptor", "record", "records"],
                                weights)
        return {"scalar": lambda: self.rng.choice(SCALARS),
                "array": lambda: self.array(self.rng.choice(SCALARS)),
                "pointer": self.pointer,
                "descriptor": self.descriptor,
                "record": lambda: self.record(depth),
                "records": lambda: self.array(self.record(1))}[kind[0]]()

    def interval(self, extent):
        first = self.rng.randrange(extent)
        return range(first, self.rng.randint(first + 1, extent))

    def strided(self, extent):
        whole, step = self.interval(extent), self.rng.choice([1, 1, 2, 3, -1, -2])
        if self.chance(0.4):
            whole = range(extent)
        if step > 0:
            return range(whole.start, whole.stop, step)
        return range(whole.stop - 1, whole.start - 1, step)

    def section(self, array, kind):
        """Only an update may leave gaps. OpenMP does not say what an empty section does to a
        reference count, so only constructs that take back what they add get one."""
        if self.chance(0.3):
            return [range(extent) for extent in array.extents] if self.chance(0.5) else None
        if kind == "update":
            ranges = [self.strided(extent) for extent in array.extents]
        else:
            cut = self.rng.randrange(len(array.extents))
            ranges = [range(extent) for extent in array.extents[:cut]]
            ranges.append(self.interval(array.extents[cut]))
            ranges += [self.interval(extent)[:1] for extent in array.extents[cut + 1:]]
        if kind in ("target", "update") and self.chance(0.1):
            first = self.rng.randint(0, 9)
            ranges[self.rng.randrange(len(ranges))] = range(first, first - self.rng.randint(0, 3))
        return ranges

    def words(self, kind, shared):
        """`shared` is what all the maps of one list item say."""
        if kind == "update" or "delete" in shared:
            return shared
        options = {"enter": [["to"], ["to"], []], "exit": [["from"], ["from"], []]}.get(
            kind, [["to"], ["from"], ["to", "from"], ["to", "from"], []])
        words = set(self.rng.choice(options))
        if words and kind != "mapper" and self.chance(0.2):
            words.add("always")
        return shared | words

    def pointee(self, pointer, kind, shared, path):
        attach = self.rng.choice(["auto", "auto", "always", "never"]) if self.is_new else "implied"
        item = self.plain(pointer.target, kind, shared, path)
        item.shape, item.is_pointee, item.attach = pointer, True, attach
        return item

    def mapper(self, record):
        known = [mapper for mapper in self.mappers if mapper.map.shape is record]
        if known and self.chance(0.7):
            return self.rng.choice(known)
        item = self.with_members(Map(record, self.words("mapper", frozenset())), "mapper",
                                 frozenset())
        self.mappers.append(Mapper(f"{self.prefix}_mapper{len(self.mappers)}", item))
        return self.mappers[-1]

    def plain(self, shape, kind, shared, path=()):
        item = Map(shape, self.words(kind, shared), path)
        element = shape
        if isinstance(shape, Array):
            item.section, element = self.section(shape, kind), shape.element
        if isinstance(element, Record) and self.chance(0.25 if element is shape else 0.6):
            item.mapper = self.mapper(element)
        return item

    def with_members(self, item, kind, shared):
        paths = list(paths_in(item.shape))
        pointers = [p for p in paths if isinstance(follow(item.shape, p)[0], Pointer)]
        chosen = {p for p in pointers if self.chance(0.5)}
        if not item.shape.is_descriptor:
            chosen |= set(self.rng.sample(paths, self.rng.randint(1, min(3, len(paths)))))
            item.is_partial = self.chance(0.5)
        # A descriptor is mapped whole, as flang maps it.
        for path in sorted(chosen):
            if path[:-1] and follow(item.shape, path[:-1])[0].is_descriptor:
                chosen.add(path[:-1])
                chosen -= set() if path in pointers else {path}
        members = {}
        for path in sorted(chosen):
            shape = follow(item.shape, path)[0]
            if any(path[:n] in members and members[path[:n]].mapper for n in range(len(path))):
                continue
            members[path] = (self.pointee(shape, kind, shared, path) if path in pointers
                             else self.plain(shape, kind, shared, path))
        item.members = self.rng.sample(list(members.values()), len(members))
        return item

    def item(self, shape, kind):
        shared = set()
        if kind == "update":
            shared.add(self.rng.choice(["to", "from"]))
        elif kind == "exit" and self.chance(0.3):
            shared.add("delete")
        elif kind in ("target", "data") and self.chance(0.1):
            shared.add("ompx_hold")
        shared = frozenset(shared)
        # A copy of a value need not keep the bits that its type leaves unused.
        if kind == "target" and shape.text not in ("i1", "i24") and self.chance(0.08):
            return Map(shape, frozenset(["to"]), by_copy=True)
        if isinstance(shape, Pointer) and self.chance(0.7):
            return self.pointee(shape, kind, shared, ())
        item = self.plain(shape, kind, shared)
        if isinstance(shape, Record) and not item.mapper and self.chance(0.85):
            self.with_members(item, kind, shared)
        return item
