"""Compile times as Markdown."""

import statistics
from typing import Any

from .compile_cases import GROWTH_CASES
from .compile_time import APOLLO, PLAIN, comparison_of, growth, margin_of
from .markdown import table
from .output import Result
from .stats import FEWEST_ROUNDS


def cost_of(row: Any, arm: str) -> str:
    return (f"{statistics.median(row['rounds'][arm]):.3f} s, "
            f"{statistics.median(row['megabytes'][arm]):.0f} MB")


def judgement_of(result: Result, row: Any) -> list[str]:
    comparison, margin = comparison_of(result, row), margin_of(row["case"])
    rounds = len(comparison.ratios)
    claim = f"at most {1 + margin:g}: {comparison.verdict(margin)}"
    return [str(rounds), str(comparison.ratio), f"{comparison.control.median:.3f}",
            claim + (", too few rounds" if rounds < FEWEST_ROUNDS else "")]


def show_compile_time(result: Result) -> list[str]:
    counts = [str(count) for count in result["counts"]]
    compared, grown = [], []
    for name, row in result["rows"].items():
        if row["case"] in GROWTH_CASES:
            grown.append([name, *(cost_of(row, count) for count in counts),
                          f"{growth(result['counts'], row['megabytes']).ratio.median:.2f}",
                          *judgement_of(result, row)])
        else:
            compared.append([name, cost_of(row, PLAIN), cost_of(row, APOLLO),
                             *judgement_of(result, row)])
    parts = ["Processor time, and the peak memory of the largest process."]
    if compared:
        parts.append(table(["Case", PLAIN, APOLLO, "Rounds", "Ratio (95%)", "Control", "Claim"],
                           compared))
    if grown:
        parts += [f"{APOLLO} by the number of kernels. Growth is what a kernel adds among "
                  f"{counts[2]} over what it adds among {counts[1]}, so 1 is linear.",
                  table(["Case", *counts, "Growth of memory", "Rounds", "Of time (95%)", "Control",
                         "Claim"], grown)]
    return parts
