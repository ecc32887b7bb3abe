"""The variables from which a case chooses, and their parts.

A holder is an allocatable or a pointer, of rank one. A field is an integer in a record. An array of
records counts as one record, because it is one block on the device.
"""

from collections import namedtuple

# `record` names the variable that holds a component, and `element` the part of it that does.
Holder = namedtuple("Holder", "name is_pointer record element", defaults=[None, None])
Field = namedtuple("Field", "name record element")
Record = namedtuple("Record", "name holders fields")
# The module of report.f90 has the variables without a declaration.
Family = namedtuple("Family", "declarations setup holders records")

ALLOCATABLES, POINTERS = ["a", "b"], ["p", "q"]
COMPONENTS = {"owner": ALLOCATABLES, "viewer": POINTERS, "mixed": ["a", "p"],
              "nest": ["a", "inner%a", "inner%p"]}


def plain(names, is_pointer, declaration=None):
    declarations = [f"integer, {declaration} :: {name}(:)" for name in names if declaration]
    setup = [f"nullify({name})" for name in names if is_pointer]
    return Family(declarations, setup, [Holder(name, is_pointer) for name in names], [])


def record(name, kind, declaration=None, setup=None, subscripts=("",)):
    elements = [name + subscript for subscript in subscripts]
    holders = [Holder(f"{element}%{path}", path[-1] in POINTERS, name, element)
               for element in elements for path in COMPONENTS[kind]]
    fields = [Field(f"{element}%n", name, element) for element in elements]
    return Family([f"type({kind}), {declaration}"] if declaration else [], [setup] if setup else [],
                  holders, [Record(name, tuple(holders), tuple(fields))])


PLAIN = [
    plain(ALLOCATABLES, False, "allocatable, target"),
    plain(POINTERS, True, "pointer"),
    plain(["global_a", "global_b"], False),
    plain(["global_p", "global_q"], True),
]
RECORDS = [
    record("own", "owner", "target :: own"),
    record("view", "viewer", "target :: view"),
    record("deep", "nest", "target :: deep"),
    record("global_mix", "mixed"),
    record("heap", "mixed", "pointer :: heap", "allocate(heap)"),
    record("pair", "mixed", "target :: pair(2)", subscripts=["(1)", "(2)"]),
    record("many", "mixed", "allocatable, target :: many(:)", "allocate(many(0:2))",
           subscripts=["(0)", "(2)"]),
]
