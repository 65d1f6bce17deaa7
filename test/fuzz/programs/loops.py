"""A loop, before it is spelled in any library's syntax."""

from dataclasses import dataclass, field

# One thread runs each chunk, in order, and chunks start at multiples of their size.
CHUNKED = ("static-chunk", "dynamic-chunk", "runtime-schedule")
# Each iteration has the same thread in every run.
STATIC = ("default-schedule", "static", "static-chunk", "runtime-schedule")


@dataclass
class Reduction:
    """After the loop, `{name}_result` holds the value, or for a minloc the location."""

    name: str
    operation: str
    type: str
    term: str

    @property
    def initial(self):
        return {"sum": "1", "min": "1e30", "max": "-1e30", "minloc": "1e30"}[self.operation]


@dataclass
class Loop:
    """The index is `i`. A list is `list` and `listed`, which hold the upper half of the range."""

    schedule: str
    body: list = field(default_factory=list)
    space: str = "range"
    end: str = "n"
    chunk: int = 1
    index_type: str = "int"
    by_reference: bool = False
    references: list = field(default_factory=list)
    reductions: list = field(default_factory=list)
    clauses: list = field(default_factory=list)  # Only for a directive
    form: str = "forall"  # Only for RAJA

    @property
    def promises_order(self):
        """Whether its schedule has one thread run certain iterations in order."""
        return self.schedule in ("static", "static-chunk", "runtime-schedule") or (
            self.schedule in ("dynamic-chunk", "guided") and self.chunk > 1)


def indented(lines):
    return [f"  {line}" for line in lines]


def captures(loop, copied=()):
    return ["&", *copied] if loop.by_reference else ["=", *(f"&{r}" for r in loop.references)]


def lambda_of(captured, parameters, lines):
    return [f"[{', '.join(captured)}]({', '.join(parameters)}) {{", *indented(lines), "}"]


def call(function, arguments, *lambdas):
    """A statement whose last arguments are lambdas."""
    lines = [f"{function}(" + "".join(f"{argument}, " for argument in arguments)]
    for first, *rest in lambdas:
        lines += [lines.pop() + first, *rest[:-1], "}, "]
    return [*lines[:-1], "});"]
