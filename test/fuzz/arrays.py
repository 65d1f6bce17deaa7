"""Arrays: how each is held and spelled. Its size follows from the accesses made to it."""

from draft import Variable
from elements import pick_element

TABLES = {"pointer-array", "vector-of-vectors"}
OWNERS = {"vector", "unique-ptr", "vector-of-vectors"}
HEADERS = {"span": "span", "vector": "vector", "unique-ptr": "memory", "accessor": "vector",
           "vector-of-vectors": "vector"}
INTEGERS = {"uint8_t": 2**8, "int16_t": 2**15, "uint16_t": 2**16, "unsigned": 2**32,
            "long": 2**63, "size_t": 2**64}


def pick_storage(draft, contiguous):
    if draft.capture == "object-accessors" and draft.chance(0.8):
        return "accessor"
    unfit = set(TABLES if contiguous else ())
    if draft.capture == "by-value":
        unfit |= OWNERS
    if not draft.is_signed:
        unfit.add("ghost-cells")
    return draft.pick("storage", but=unfit)


class Array:
    """`fill` and `parameter` say what it holds: see Inputs/harness.hpp."""

    def __init__(self, draft, stem, element=None, fill="data", parameter=10, contiguous=True):
        self.draft = draft
        self.name = draft.name(stem)
        self.element = element or pick_element(draft)
        self.fill, self.parameter = fill, parameter
        self.storage = pick_storage(draft, contiguous)
        self.rows = draft.choice(2, 3, 5)
        self.is_input = stem == "in"
        self.pointer_type = f"{'const ' if self.is_input else ''}{self.element} *"
        self.touched = set()
        if self.storage in HEADERS:
            draft.headers.add(HEADERS[self.storage])
        draft.arrays.append(self)

    @property
    def first(self):
        return min(self.touched) if self.storage == "outside-origin" else 0

    @property
    def count(self):
        return max(self.touched) + 1 - self.first

    def at(self, index):
        if self.storage in TABLES:
            row, index = self._split(index)
            self.cover(index)
            return f"{self.name}[{row}][{index.text}]"
        self.cover(index)
        return self._spell(index.text)

    def address(self, subscript):
        self.touched.add(subscript)
        return "&" + self._spell(str(subscript))

    def cover(self, index, offset=0):
        self.touched |= {index.low + offset, index.high + offset}

    def _split(self, index):
        if self.draft.chance(0.3):
            return self.draft.random.randrange(self.rows), index
        if self.draft.uses("gather", 0.4):
            return index_array(self.draft, "indices", self.rows).at(index), index
        column = index.mapped(f"{index} / {self.rows}", lambda v: v // self.rows)
        return f"{index} % {self.rows}", column

    def _spell(self, subscript):
        if self.storage == "accessor":
            return f"domain->{self.name}({subscript})"
        if self.storage == "outside-origin":
            return f"{self.name}({subscript})"
        if self.storage == "ghost-cells":
            return f"{self.name}[{f'({subscript})' if ' ' in subscript else subscript} - 1]"
        return f"{self.name}[{subscript}]"

    def variable(self):
        """Its declaration, once the body is complete."""
        element = self.element
        contents = f"{{{self.count}}}"
        if (self.fill, self.parameter, self.first) != ("data", 10, 0):
            contents = f"{{{self.count}, Fill::{self.fill}, {self.parameter}, {self.first}}}"
        block = f"array<{element}>({contents})"
        vector = f"std::vector<{element}>"
        type_name, initialiser = {
            "pointer": (self.pointer_type, block),
            "global-pointer": (self.pointer_type, block),
            "ghost-cells": (self.pointer_type, f"{block} + 1"),
            "outside-origin": (f"View<{element}>", block),
            "span": (f"std::span<{element}>", f"{block}, {self.count}"),
            "vector": (vector, f"filled<{vector}>({contents})"),
            "accessor": (vector, f"filled<{vector}>({contents})"),
            "unique-ptr": (f"std::unique_ptr<{element}[]>", f"new_array<{element}>({contents})"),
            "pointer-array": (f"{element} **", f"pointer_rows<{element}>({self.rows}, {contents})"),
            "vector-of-vectors": (f"std::vector<{vector}>",
                                  f"vector_rows<std::vector<{vector}>>({self.rows}, {contents})"),
        }[self.storage]
        return Variable(type_name, self.name, initialiser, self.storage in OWNERS)


class Alias:
    """A second pointer into an array."""

    def __init__(self, array, offset):
        self.array, self.offset, self.element = array, offset, array.element
        self.name = array.draft.variable(array.pointer_type, "view", array.address(offset))

    def at(self, index):
        self.array.cover(index, self.offset)
        return f"{self.name}[{index.text}]"


def index_array(draft, fill, parameter, limit=None):
    """An array of integers of any type that holds values below `limit`."""
    fitting = [name for name, end in INTEGERS.items() if (limit or parameter) <= end
               and (fill != "sentinels" or name in ("int16_t", "long"))]
    element = "int" if draft.chance(0.6) else draft.choice(*fitting)
    return Array(draft, "map", element, fill, parameter)
