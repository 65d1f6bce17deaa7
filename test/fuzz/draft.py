"""A kernel while it is being written, and the index expressions in it."""

import itertools
from contextlib import contextmanager
from dataclasses import dataclass

from choices import Choices
from constructs import CATALOGUE


class Index:
    """An integer expression with every value that it can take, none of them negative.

    The values size the arrays exactly. An index is owned if no two iterations give it the same
    value, and only an owned index is stored to.
    """

    def __init__(self, text, values, owned):
        self.text = text
        self.values = frozenset(values)
        self.owned = owned
        self.low, self.high = min(self.values), max(self.values)
        assert self.low >= 0, text

    def __str__(self):
        return f"({self.text})" if " " in self.text else self.text

    def mapped(self, text, function):
        values = frozenset(map(function, self.values))
        return Index(text, values, self.owned and len(values) == len(self.values))

    def expanded(self, text, function):
        """Like `mapped`, where each value gives a list of them."""
        values = [new for old in self.values for new in function(old)]
        distinct = frozenset(values)
        return Index(text, distinct, self.owned and len(distinct) == len(values))

    def where(self, holds):
        """This index under a guard, or unchanged if the guard never holds."""
        return Index(self.text, list(filter(holds, self.values)) or self.values, self.owned)

    def plus(self, distance):
        text = f"{self} {'-' if distance < 0 else '+'} {abs(distance)}"
        return self.mapped(text, lambda v: v + distance) if distance else self


@dataclass
class Variable:
    """Something that the body captures. An owner of memory is never copied."""

    type: str
    name: str
    initialiser: str
    is_owner: bool = False

    @property
    def declarator(self):
        return f"{self.type}{'' if self.type.endswith('*') else ' '}{self.name}"

    def __str__(self):
        return f"{self.declarator}{{{self.initialiser}}};"


class Draft(Choices):
    def __init__(self, seed, number, without):
        super().__init__(CATALOGUE, f"{seed}/{number}", without)
        self.headers = set()
        self.arrays = []
        self.variables = []
        self.globals = []
        self.before_launch = []
        self.after_launch = []
        self.body = []
        self._depth = 0
        self._serial_numbers = itertools.count()
        self.capture = self.pick("captures")
        self.index_type = self.pick("index-types")
        self.is_signed = self.index_type in ("int", "long")

    def name(self, stem):
        return f"{stem}{next(self._serial_numbers)}"

    def variable(self, type_name, stem, initialiser):
        self.variables.append(Variable(type_name, self.name(stem), initialiser))
        return self.variables[-1].name

    def captured(self, value):
        return self.variable("I", "n", value)

    def number(self, value):
        """A literal, or a value that only the launch knows."""
        return self.captured(value) if self.chance(0.6 if value > 8 else 0.3) else str(value)

    def line(self, text):
        self.body.append("  " * self._depth + text)

    def named(self, index):
        if index.text.isidentifier():
            return index
        name = self.name("e")
        self.line(f"const I {name} = {index.text};")
        return Index(name, index.values, index.owned)

    @contextmanager
    def block(self, opening):
        self.line(opening + " {")
        self._depth += 1
        yield
        self._depth -= 1
        self.line("}")
