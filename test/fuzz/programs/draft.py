"""A program and its steps while they are being written."""

from collections import defaultdict
from dataclasses import dataclass

from choices import Choices

from .constructs import CATALOGUE
from .results import Match
from .spellings import SPELLINGS


@dataclass
class Passage:
    """Lines for the program's namespace, with the step whose loop they hold, if any."""

    lines: list
    step: str | None = None


class Program(Choices):
    def __init__(self, seed, layout, without):
        super().__init__(CATALOGUE, f"program {seed}", without)
        self.seed, self.layout, self.namespace = seed, layout, f"p{seed}"
        self.steps = []
        self.shared = []  # The program's header, which all its files include
        self.each_round = []
        self.calls = []
        self.headers = {}  # Path to text
        self.includes = defaultdict(list)  # File to lines
        self.passages = defaultdict(list)  # File to passages
        self.size = self.random.randrange(*self.choice((200, 3000), (200, 3000), (3000, 12000)))
        self.floating_point = self.maybe(0.3, "floating-point")
        self.threads = self.maybe(0.25, "threads")
        # Few, so that the loops of several files use the same ones.
        self.globals = [name for name in (self.maybe(0.6, "globals"), self.maybe(0.2, "globals"))
                        if name]
        self.constructs -= set(self.globals)
        self._declared = set()

    @property
    def has_traps(self):
        return self.floating_point in ("traps", "late-traps")

    def declare(self, *lines, definition=(), file=None, each_round=()):
        """Adds to the program's header, unless another step has."""
        if lines in self._declared:
            return
        self._declared.add(lines)
        self.shared += lines
        self.each_round += each_round
        if definition:
            self.passages[file or self.layout.hidden].append(Passage(list(definition)))


class Step(Choices):
    """A function that takes fresh arrays, runs one loop on them, and records what it left."""

    def __init__(self, program, number):
        super().__init__(CATALOGUE, f"program {program.seed}/{number}", program.without)
        self.program, self.number, self.label = program, number, f"{program.seed}.{number}"
        name = self.pick("spellings")
        self.spelling = SPELLINGS[name]
        self.possible_files = [file for file in program.layout.parts if name in file.spellings]
        self.home, self.parameter, self.files, self.loop = None, None, [], None
        self.declarations, self.before, self.after = [], [], []
        self.match = Match.EXACT  # Of `y`
        self.records = {}  # Name to Expectation
        self.must_offload = True  # By docs/reference/offloading.md
        self.is_pinned = False  # Apollo may have to leave its threads and schedule alone.

    @property
    def has_code_per_file(self):
        """Whether it may name what has internal linkage, and still have one definition."""
        return len(self.files) == 1 or self.home == "static-function"

    @property
    def all_constructs(self):
        return frozenset(self.constructs).union(self.program.constructs,
                                                *(file.constructs for file in self.files))

    def add(self, term, match=Match.EXACT):
        self.loop.body.append(f"value += {term};")
        self.match = max(self.match, match)

    def calls_hidden_code(self):
        self.must_offload, self.is_pinned = False, True
