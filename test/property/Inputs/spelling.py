"""Writes maps as MLIR, choosing at random among spellings that mean the same."""

from shapes import Array, Record, follow

PTR = "!llvm.ptr"


class Writer:
    def __init__(self, rng):
        self.rng, self.lines, self.count = rng, [], 0
        # This decides how much of a record gets storage, so a front end keeps to one way.
        self.types_members = rng.random() < 0.7

    def line(self, text):
        self.lines.append("  " + text)

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def value(self, text):
        name = self.name()
        self.line(f"{name} = {text}")
        return name

    def constant(self, number, width=64):
        return self.value(f"llvm.mlir.constant({number} : i{width}) : i{width}")

    def call(self, function, *arguments):
        types = ", ".join(PTR if isinstance(a, str) else "i64" for a in arguments)
        values = [a if isinstance(a, str) else self.constant(a) for a in arguments]
        self.line(f"llvm.call @{function}({', '.join(values)}) : ({types}) -> ()")

    def element(self, address, indices, text="i8"):
        indices = ", ".join(map(str, indices))
        return self.value(f"llvm.getelementptr {address}[{indices}] : ({PTR}) -> {PTR}, {text}")

    def alloca(self, text):
        one = self.constant(1)
        return self.value(f"llvm.alloca {one} x {text} {{alignment = 16 : i64}} : (i64) -> {PTR}")

    def operand(self, keyword, number):
        width = self.rng.choice([64, 64, 64, 32, 16])
        if self.rng.random() < 0.5:
            return f"{keyword}({self.constant(number, width)} : i{width})"
        value = self.value(f"llvm.call @opaque({self.constant(number)}) : (i64) -> i64")
        if width < 64:
            value = self.value(f"llvm.trunc {value} : i64 to i{width}")
        return f"{keyword}({value} : i{width})"

    def bounds(self, array, dimension, indices, is_typed):
        chance = self.rng.random
        words = [self.operand("lower_bound", indices.start)]
        words.append(self.operand("upper_bound", indices.stop - (1 if indices.step > 0 else -1)))
        if not (is_typed or dimension == len(array.extents) - 1) or not indices or chance() < 0.7:
            words.append(self.operand("extent", array.extents[dimension]))
        in_bytes = indices.step == 1 and chance() < 0.3
        if in_bytes or indices.step != 1 or chance() < 0.3:
            words.append(self.operand("stride", array.pitch(dimension) if in_bytes
                                      else indices.step))
        if chance() < 0.3:
            words.append(self.operand("start_idx", self.rng.randint(-2, 3)))
        if in_bytes:
            words.append(self.rng.choice(["{stride_in_bytes = true}", "stride_in_bytes(true)"]))
        return self.value("omp.map.bounds " + " ".join(words))

    def section(self, array, section, is_typed):
        if section is None:
            return ""
        names = [self.bounds(array, d, indices, is_typed) for d, indices in enumerate(section)]
        return f" bounds({', '.join(names)})"

    def info(self, address, text, words, rest="", capture="ByRef", attributes=""):
        return self.value(f"omp.map.info var_ptr({address} : {PTR}, {text}) "
                          f"map_clauses({', '.join(sorted(words)) or 'storage'}) "
                          f"capture({capture}){rest} -> {PTR}{attributes}")

    def pointee(self, item, holder, holder_shape, slot):
        """The map of the data behind a pointer, and its attach map, if any."""
        array = item.shape.target
        is_typed = item.section is None or self.rng.random() < 0.2
        text = array.text if is_typed else array.element.text
        bounds = self.section(array, item.section, is_typed)
        mapper = f" mapper(@{item.mapper.name})" if item.mapper else ""
        if item.attach == "implied":
            rest = f" var_ptr_ptr({slot} : {PTR}){mapper}{bounds}"
            return self.info(holder, text, item.words, rest), []
        rest = f" var_ptr_ptr({slot} : {PTR}, {text})"
        references = self.rng.choice([set(), {"ref_ptr", "ref_ptee"}])
        references = references if item.path else {"ref_ptee"}
        data = self.info(holder, holder_shape.text, item.words | references, rest + mapper + bounds)
        if item.attach == "never":
            return data, []
        words = {"attach", "ref_ptr", "ref_ptee"} | ({item.attach} & {"always"})
        return data, [self.info(holder, holder_shape.text, words, rest + bounds)]

    def member(self, parent, item, address, addresses):
        def at(path):
            if path not in addresses:
                addresses[path] = self.element(address, (0,) + path, parent.shape.text)
            return addresses[path]

        if not item.is_pointee:
            return self.plain(item, at(item.path)), [], item.path
        enclosing = follow(parent.shape, item.path[:-1])[0]
        if isinstance(enclosing, Record) and enclosing.is_descriptor:
            slot = self.element(at(item.path[:-1]), (0, item.path[-1]), enclosing.text)
            return *self.pointee(item, at(item.path[:-1]), enclosing, slot), item.path[:-1]
        return *self.pointee(item, at(item.path), item.shape, at(item.path)), item.path

    def plain(self, item, address, members=""):
        is_typed = item.section is None or (self.types_members if item.path
                                            else self.rng.random() < 0.6)
        shape = item.shape if is_typed else item.shape.element
        rest = f" mapper(@{item.mapper.name})" if item.mapper else ""
        bounds = self.section(item.shape, item.section, is_typed) if isinstance(
            item.shape, Array) else ""
        return self.info(address, shape.text, item.words, rest + members + bounds,
                         "ByCopy" if item.by_copy else "ByRef",
                         " {partial_map = true}" if item.is_partial else "")

    def item(self, item, address):
        """The operands for a list item, its own first. Each comes with the offset of the
        variable that its block argument stands for, or None if that is of no use."""
        if item.is_pointee:
            data, attach = self.pointee(item, address, item.shape, address)
            return [(data, 0)] + [(name, None) for name in attach]
        operands, names, addresses = [], [], {(): address}
        for member in item.members:
            name, attach, path = self.member(item, member, address, addresses)
            names.append(name)
            if self.rng.random() < 0.8:
                operands.append((name, follow(item.shape, path)[1]))
            operands += [(name, None) for name in attach]
        with_subscripts = self.rng.random() < 0.5  # flang leaves them out
        paths = ", ".join(
            str([index for n, index in enumerate(member.path) if with_subscripts
                 or isinstance(follow(item.shape, member.path[:n])[0], Record)])
            for member in item.members)
        types = ", ".join([PTR] * len(names))
        members = f" members({', '.join(names)} : {paths} : {types})" if names else ""
        return [(self.plain(item, address, members), 0)] + operands

    def mapper(self, mapper):
        self.line(f"omp.declare_mapper @{mapper.name} : {mapper.map.shape.text} {{")
        self.line(f"^bb0(%self: {PTR}):")
        names = [name for name, _ in self.item(mapper.map, "%self")]
        self.line(f"omp.declare_mapper.info {entries(names)}")
        self.line("}")


def entries(names):
    return f"map_entries({', '.join(names)} : {', '.join([PTR] * len(names))})"
