"""The files that programs are spread over: their flags, and how they are linked."""

from dataclasses import dataclass

from choices import Choices

from .constructs import CATALOGUE, GROUPS

# Consecutive seeds share a layout, so that they can be compiled together.
SEEDS_PER_LAYOUT = 100
FILES_WITH_LOOPS = 4
TARGETS = {"baseline": [], "avx2": ["-mavx2"], "march-native": ["-march=native"]}
# Each with the share of files that have it.
FLAGS = {
    "ndebug": (0.5, ["-DNDEBUG"]),
    "debug-info": (0.2, ["-g"]),
    "no-strict-aliasing": (0.2, ["-fno-strict-aliasing"]),
    "no-contraction": (0.15, ["-ffp-contract=off"]),
    "maytrap": (0.1, ["-ffp-exception-behavior=maytrap"]),
    "hidden-inlines": (0.15, ["-fvisibility-inlines-hidden"]),
    "sections": (0.15, ["-ffunction-sections", "-fdata-sections"]),
}


@dataclass(eq=False)
class File:
    name: str
    flags: list
    link: str
    library: str | None
    spellings: list
    constructs: frozenset

    @property
    def is_plain(self):
        """Whether plain Clang compiles it in Apollo's build too."""
        return "plain-file" in self.constructs

    @property
    def has_avx(self):
        return "baseline" not in self.constructs


class Layout:
    """`main` calls the loops, `hidden` has what they cannot see, and `parts` hold them."""

    def __init__(self, number, without):
        self.number, self.without = number, without
        choices = Choices(CATALOGUE, f"layout {number}", without)
        self.is_pie = not choices.uses("no-pie", 0.2)
        self.main = self._file("main", ["object"], other_compiler=0.5, spellings=[])
        self.hidden = self._file("hidden", ["object", "shared-library"], 0.8, [])
        allowed = [name for name in GROUPS["spellings"] if name not in without]
        # A file with one library's headers takes another way through the plugin. The first two
        # have all, so that any loop can be shared.
        self.parts = [
            self._file(f"part{k}", None, 0.5 if k == FILES_WITH_LOOPS - 1 else 0,
                       allowed if k < 2 else choices.choice(allowed, *([one] for one in allowed)))
            for k in range(FILES_WITH_LOOPS)]
        # The linker keeps the first copy that it meets of an inline function.
        self.link_order = [self.main, self.hidden, *self.parts]
        choices.random.shuffle(self.link_order)

    def _file(self, name, links, other_compiler, spellings):
        choices = Choices(CATALOGUE, f"layout {self.number}/{name}", self.without)
        flags = [f"-{choices.pick('levels')}", f"-std={choices.pick('standards')}",
                 *TARGETS[choices.pick("targets")]]
        for construct, (share, words) in FLAGS.items():
            if choices.uses(construct, share):
                flags += words
        link = choices.pick("links", links)
        if choices.uses("pic", 0.2) or link == "shared-library":
            flags.append("-fPIC")
        elif not self.is_pie:
            choices.constructs.add("no-pie")
            flags.append("-fno-pic")
        library = {"object": None, "archive": "libparts.a", "whole-archive": "libwhole.a",
                   "shared-library": f"lib{choices.choice(name, name, 'shared')}.so"}[link]
        choices.maybe(other_compiler, "compilers")
        return File(name, flags, link, library, spellings, frozenset(choices.constructs))
