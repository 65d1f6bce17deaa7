"""The command line."""

import argparse
import math
from pathlib import Path
from typing import Callable, Sequence

from .compile_cases import CASES, FILE_CASES, QUICK_CASES
from .compilers import TARGETS
from .kernels import PAIRINGS
from .programs import FOLDERS, ROOT
from .searches import STAGES
from .stats import FEWEST_ROUNDS, FEWEST_SURVEY_ROUNDS
from .totals import ARMS
from .workloads import workload_kinds

COMMANDS = {
    "all": "launch, kernels and variants, with their defaults",
    "launch": "what a settled launch costs",
    "kernels": "the loop suite by size, against hand-written loops",
    "variants": "each fixed variant, the tuned run and the oracle",
    "tuner": "models, history and online tuning on unseen work",
    "ranks": "the adaptive mesh application under MPI, tuned against plain",
    "search": "the three searches of apollo-tune on NetPIPE, and their winners",
    "ptx": "registers and instructions of the sm_90 kernels, against hand-written ones",
    "bytes": "each launch's bytes, copies, allocations and waits, against hand-written maps",
    "compile": "compile time, against plain clang++ and by the number of kernels",
    "show": "print saved results",
    "plot": "draw saved results as SVG",
    "pack": "write an archive that measures on a machine with no Clang",
}
DEFAULT_ARMS = {"all": ["fixed", "tuned"], "variants": ["fixed", "tuned"],
                "tuner": ["best-fixed", "model", "general", "history", "online"]}


def at_least(fewest: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < fewest:
            raise argparse.ArgumentTypeError(f"must be at least {fewest}")
        return int(text)
    return count


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be above zero")
    return float(text)


def names(text: str) -> list[str]:
    return list(dict.fromkeys(text.split(",")))


def sizes(text: str) -> list[int]:
    return [at_least(1)(size) for size in names(text)]


def some_of(choices: Sequence[str]) -> Callable[[str], list[str]]:
    def chosen(text: str) -> list[str]:
        if not set(names(text)) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {','.join(choices)}")
        return names(text)
    return chosen


def add_session_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--programs", choices=FOLDERS, help="default: those for this machine's GPU, or else none")
    add("-o", "--output", type=Path, metavar="DIR", help="default: BUILD/bench/PROGRAMS")
    add("--rounds", type=at_least(FEWEST_ROUNDS), default=FEWEST_ROUNDS, metavar="N",
        help="default: %(default)s")
    add("--once", action="store_true", help="do not measure a missed claim again")
    add("--quick", action="store_true", help="only check that all runs and gives right results")


def add_kernel_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--kernels", type=names, metavar="A,B", help="default: all")
    add("--sizes", type=sizes, metavar="A,B", help="default: powers of ten from 100 to 10000000")
    add("--forms", type=some_of(sorted({pairing.form for pairing in PAIRINGS})), metavar="A,B",
        help="the Apollo forms to time; default: all")


def add_workload_options(parser: argparse.ArgumentParser, arms: list[str]) -> None:
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD[:KEY=VALUE]",
        help=f"{', '.join(workload_kinds())}; the settings go to the program")
    add("--arms", type=some_of(ARMS), default=arms, metavar="A,B",
        help=f"of {','.join(ARMS)}; default: {','.join(arms)}")
    add("--seconds", type=seconds, default=0.5, metavar="S",
        help="of a short run; default: %(default)s")
    add("--long-seconds", type=seconds, default=10, metavar="S",
        help="of a long run; default: %(default)s")
    add("--long-arms", type=some_of(ARMS), default=["online"], metavar="A,B",
        help="those with long runs; default: online")
    add("--steps-in-turn", type=at_least(0), default=8, metavar="N",
        help="of a deck, whose runs take turns; 0 for whole runs; default: %(default)s")
    add("--survey-rounds", type=at_least(FEWEST_SURVEY_ROUNDS), default=FEWEST_SURVEY_ROUNDS,
        metavar="N", help="default: %(default)s")
    add("--training-runs", type=at_least(2), default=8, metavar="N", help="default: %(default)s")
    add("--training-seconds", type=seconds, default=5, metavar="S",
        help="of each; default: %(default)s")


def add_rank_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("workloads", nargs="*", default=["sod"], metavar="DECK[:KEY=VALUE]",
        help="default: sod, the one whose load is balanced")
    add("--ranks", type=sizes, default=[1, 2], metavar="A,B", help="default: 1,2")


def add_search_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--stages", type=some_of(STAGES), default=STAGES, metavar="A,B",
        help=f"default: {','.join(STAGES)}")
    add("-o", "--output", type=Path, metavar="DIR",
        help="searches resume from the journals here; default: BUILD/bench/search")
    add("--rounds", type=at_least(FEWEST_ROUNDS), default=100, metavar="N",
        help="default: %(default)s")
    add("--quick", action="store_true", help="only check that all runs")


def add_compile_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cases", type=some_of(CASES), metavar="A,B",
        help=f"of {','.join(CASES)}; default: {','.join(FILE_CASES)}, "
             f"or with --quick {','.join(QUICK_CASES)}")
    add("--targets", type=some_of(TARGETS), default=["none"], metavar="A,B",
        help=f"of {','.join(TARGETS)}; default: none")
    add("-o", "--output", type=Path, metavar="DIR", help="default: BUILD/bench/compile")
    add("--rounds", type=at_least(1), default=FEWEST_ROUNDS, metavar="N",
        help="default: %(default)s, the fewest that resolve a claim")
    add("--once", action="store_true", help="do not measure a missed claim again")
    add("--quick", action="store_true", help="only check that all runs")


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="utils/bench",
        description="Measures Apollo. docs/internals/benchmarks.md gives the method.")
    subparsers = parser.add_subparsers(dest="command", required=True, title="commands")
    for name, summary in COMMANDS.items():
        command = subparsers.add_parser(name, help=summary, description=summary)
        add = command.add_argument
        if name in ("show", "plot"):
            add("results", type=Path, nargs="+", metavar="FILE|DIR")
        else:
            add("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build",
                metavar="DIR", help="default: build")
        if name == "plot":
            add("-o", "--output", type=Path, required=True, metavar="DIR")
        elif name == "pack":
            add("--programs", type=some_of(FOLDERS), default=["none", "sm_90"], metavar="A,B",
                help="default: none,sm_90")
            add("-o", "--output", type=Path, metavar="FILE",
                help=".tar.xz or .tar; default: BUILD/apollo-bench.tar.xz")
        elif name == "search":
            add_search_options(command)
        elif name == "compile":
            add_compile_options(command)
        elif name in ("ptx", "bytes"):
            add("-o", "--output", type=Path, metavar="DIR", help="default: BUILD/bench/PROGRAMS")
        elif name != "show":
            add_session_options(command)
        if name == "bytes":
            add("--programs", choices=["host", "sm_90"],
                help="for the strict device or the emulated GPU; default: sm_90 if it is built")
        if name in ("all", "kernels"):
            add_kernel_options(command)
        if name == "ranks":
            add_rank_options(command)
        if name in DEFAULT_ARMS:
            add_workload_options(command, DEFAULT_ARMS[name])
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["all", *words]
    return parser.parse_args(words)
