"""A loop, before it is spelled in any library's syntax."""

from dataclasses import dataclass, field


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

    @property
    def promises_order(self):
        """Whether its schedule has one thread run certain iterations in order."""
        return self.schedule in ("static", "static-chunk", "runtime-schedule") or (
            self.schedule in ("dynamic-chunk", "guided") and self.chunk > 1)


def indented(lines):
    return [f"  {line}" for line in lines]
