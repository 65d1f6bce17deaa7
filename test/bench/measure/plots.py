"""Plots of saved results, as SVG. Nothing else needs matplotlib."""

import importlib
import math
import statistics
from pathlib import Path
from typing import Any, Optional

from .errors import Failure
from .kernels import PAIRINGS
from .output import Result
from .stats import compare, control_of, geometric_mean
from .tables import cells_of, title_of
from .totals import ORACLE

FIXED, TUNED, BASELINE = "#9aa5b1", "#1f6fb2", "#d9822b"
# Text stays text, and the same results give the same file.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "apollo", "font.size": 9,
         "axes.spines.top": False, "axes.spines.right": False, "axes.titlesize": 10}


def new_figure(width: float, height: float) -> Any:
    try:
        importlib.import_module("matplotlib").rcParams.update(STYLE)
        figures = importlib.import_module("matplotlib.figure")
    except ImportError as error:
        raise Failure(f"plots need matplotlib in this Python: {error}") from error
    return figures.Figure(figsize=(width, height), layout="constrained")


def draw_totals(result: Result) -> Any:
    times = result["rounds"]
    ratios = {arm: compare(times, arm, ORACLE).ratio for arm in times}
    arms = sorted(ratios, key=lambda arm: -ratios[arm].median)
    figure = new_figure(6.4, 1.2 + 0.24 * len(arms))
    axes = figure.subplots()
    for row, arm in enumerate(arms):
        ratio = ratios[arm]
        colour = (BASELINE if arm.startswith(ORACLE)
                  else FIXED if arm in result["variants"] else TUNED)
        axes.barh(row, ratio.median, color=colour, height=0.7)
        end = ratio.median
        if math.isfinite(ratio.high):
            axes.plot([ratio.low, ratio.high], [row, row], color="black", linewidth=1)
            end = ratio.high
        axes.annotate(f"{ratio.median:.2f}", (end, row), xytext=(4, 0),
                      textcoords="offset points", va="center")
    axes.axvline(1, color="black", linewidth=0.5)
    axes.margins(x=0.1, y=0.02)
    axes.set_yticks(range(len(arms)),
                    ["oracle again" if arm == control_of(ORACLE) else arm for arm in arms])
    axes.set_xlabel(f"time over the oracle's {statistics.median(times[ORACLE]):.2f} s, "
                    "with its 95% interval")
    axes.set_title(result["name"])
    return figure


def draw_kernels(result: Result) -> Any:
    pairings = [pairing for pairing in PAIRINGS if cells_of(result, pairing)]
    figure = new_figure(6.4, 0.6 + 2.0 * len(pairings))
    column = figure.subplots(len(pairings), sharex=True, squeeze=False)[:, 0]
    for axes, pairing in zip(column, pairings):
        cells = sorted(cells_of(result, pairing), key=lambda entry: int(entry[0]["size"]))
        for kernel in sorted({cell["kernel"] for cell, _, _ in cells}):
            points = [(cell["size"], compared.ratio.median) for cell, _, compared in cells
                      if cell["kernel"] == kernel]
            each, = axes.plot(*zip(*points), color=FIXED, linewidth=0.6)
        sizes = sorted({cell["size"] for cell, _, _ in cells})
        means = [geometric_mean([compared.ratios for cell, _, compared in cells
                                 if cell["size"] == size]) for size in sizes]
        line, = axes.plot(sizes, [mean.median for mean in means], "o-", color=TUNED, markersize=3)
        axes.fill_between(sizes, [mean.low for mean in means], [mean.high for mean in means],
                          color=TUNED, alpha=0.25, linewidth=0)
        axes.axhline(1, color="black", linewidth=0.5)
        axes.set(xscale="log", ylabel="time ratio", title=title_of(pairing))
    column[0].legend([each, line], ["each kernel", "geometric mean, with its 95% interval"],
                     frameon=False, ncol=2, loc="lower center", bbox_to_anchor=(0.5, 1.12))
    column[-1].set_xlabel("elements")
    return figure


def plot(result: Result, folder: Path) -> Optional[Path]:
    """Nothing for a kind of result that has no plot."""
    draw = {"totals": draw_totals, "kernels": draw_kernels}.get(result["kind"])
    if draw is None:
        return None
    figure = draw(result)
    setup = result["setup"]
    device = "" if setup["Device"] == "none" else f"\n{setup['Device']}"
    quick = "\nA quick run: its times mean nothing." if result["quick"] else ""
    figure.supxlabel(f"{setup['Host']}; {setup['Compiler']}{device}{quick}", fontsize=7)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{result['name']}-{result['programs']}.svg"
    figure.savefig(path, metadata={"Date": None, "Creator": None})
    return path
