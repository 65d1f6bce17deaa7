"""Compile time: apollo-c++ over plain clang++, and its growth with the number of kernels."""

import math
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

from . import machine
from .compile_cases import FILE_CASES, GROWTH_CASES, has_kernels, many_kernels, sources_of
from .compilers import Compiler, Compilers, Usage, find_compilers
from .output import FORMAT, Result, new_result_path, write_json
from .rounds import interleave
from .stats import Comparison, compare, control_of, ratios

APOLLO, PLAIN = "apollo-c++", "clang++"
COUNTS = (1, 100, 1000)
QUICK_COUNTS = (1, 2, 3)

# What one run took, up to the end of each of its named parts.
Parts = dict[str, Usage]
# For each arm, one figure a round.
Rounds = Mapping[str, Sequence[float]]


def margin_of(case: str) -> float:
    return 0.25 if case in FILE_CASES + GROWTH_CASES else 2


def growth(counts: Sequence[int], figures: Rounds) -> Comparison:
    """What a kernel adds among the most, over what it adds among fewer. 1 is linear."""
    one, some, most = counts

    def added(count: int) -> list[float]:
        return [(figure - least) / (count - one) or math.nan
                for figure, least in zip(figures[str(count)], figures[str(one)])]

    return Comparison(ratios(added(most), added(some)),
                      ratios(figures[control_of(str(some))], figures[str(some)]))


def comparison_of(result: Result, row: Any) -> Comparison:
    if row["case"] in GROWTH_CASES:
        return growth(result["counts"], row["rounds"])
    return compare(row["rounds"], APOLLO, PLAIN)


def total(steps: Sequence[Usage]) -> Usage:
    return Usage(sum(step.seconds for step in steps), max(step.megabytes for step in steps))


def build_case(compiler: Compiler, case: str, scratch: Path) -> Parts:
    """For a GPU, the link is where the kernels become machine code."""
    objects = {source: scratch / f"{source.stem}.o" for source in sources_of(case, scratch)}
    used = {source: compiler.compile(source, output, has_kernels(source))
            for source, output in objects.items()}
    compiled = total(list(used.values()))
    if case != "application":
        return {case: compiled}
    linked = compiler.link(list(objects.values()), scratch / "program")
    return {f"{case}, kernel files": total([used[file] for file in used if has_kernels(file)]),
            f"{case}, all files": compiled, f"{case}, linked": total([compiled, linked])}


def arms_of(case: str, compilers: Compilers, counts: Sequence[int],
            scratch: Path) -> dict[str, Callable[[], Parts]]:
    def compile_many(count: int) -> Parts:
        source = many_kernels(case, count, scratch)
        return {case: compilers.apollo.compile(source, scratch / "many.o", has_kernels=True)}

    if case in GROWTH_CASES:
        sizes = {**{str(count): count for count in counts}, control_of(str(counts[1])): counts[1]}
        return {arm: partial(compile_many, count) for arm, count in sizes.items()}
    arms = {APOLLO: compilers.apollo, PLAIN: compilers.plain, control_of(PLAIN): compilers.plain}
    return {arm: partial(build_case, compiler, case, scratch) for arm, compiler in arms.items()}


def measure_compile_time(build: Path, target: str, cases: Sequence[str], folder: Path, *,
                         rounds: int, repeats_misses: bool, quick: bool) -> Result:
    compilers = find_compilers(build, target)
    counts = QUICK_COUNTS if quick else COUNTS
    result: Result = {
        "format": FORMAT, "kind": "compile", "name": f"compile-{target}", "quick": quick,
        "setup": {"Host": machine.describe_cpu(), "Compiler": f"Clang {compilers.version}",
                  "Command": f"`{compilers.apollo}`", "Baseline": f"`{compilers.plain}`"},
        "counts": counts, "rows": {}}
    path = new_result_path(folder, result["name"])

    def run_rounds(case: str, suffix: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            arms = arms_of(case, compilers, counts, Path(scratch))
            for outcomes in interleave(f"{target}, {case}{suffix}", arms, rounds):
                for arm, parts in outcomes.items():
                    for part, used in parts.items():
                        row = result["rows"].setdefault(
                            part + suffix, {"case": case, "rounds": {}, "megabytes": {}})
                        row["rounds"].setdefault(arm, []).append(used.seconds)
                        row["megabytes"].setdefault(arm, []).append(used.megabytes)
                write_json(path, result)

    for case in cases:
        run_rounds(case, "")
        if repeats_misses and any(comparison_of(result, row).verdict(margin_of(case)) == "missed"
                                  for row in result["rows"].values() if row["case"] == case):
            run_rounds(case, ", once more")
    return result
