"""Results as Markdown."""

import math
import statistics
from typing import Any, Optional

from .compile_tables import show_compile_time
from .device_tables import show_device_code, show_traffic
from .kernels import PAIRINGS, Pairing
from .markdown import table
from .output import Result
from .ranks import PLAIN, TUNED
from .searches import BRUTE_FORCE, DEFAULTS, MARGIN, SHARE_OF_EFFORT
from .stats import (Comparison, Estimate, compare, control_of, estimate, fastest, geometric_mean,
                    ratios)
from .totals import MARGINS, ORACLE

MARGIN_OVER_FIXED = 0.02
MARKS = {"met": "", "missed": " !", "unresolved": " ?"}


def verdict_of(first: Comparison, second: Optional[Comparison], margin: float) -> str:
    if second is None:
        return first.verdict(margin)
    return (f"missed, and measured again {second.verdict(margin)}: {second.ratio}, "
            f"control {second.control.median:.3f}")


def show_totals(result: Result) -> list[str]:
    times, again = result["rounds"], result.get("again", {})
    rows = []
    for arm in times:
        first, claim = compare(times, arm, ORACLE), ""
        if arm in MARGINS:
            second = compare(again, arm, ORACLE) if arm in again else None
            claim = f"within {MARGINS[arm]:.0%}: {verdict_of(first, second, MARGINS[arm])}"
        rows.append(["oracle again (control)" if arm == control_of(ORACLE) else arm,
                     f"{statistics.median(times[arm]):.3f}",
                     "1" if arm == ORACLE else str(first.ratio), claim])
    turns = f", in turns of {steps} steps" if (steps := result.get("steps_in_turn")) else ""
    parts = [f"`{result['command']}`, {len(times[ORACLE])} rounds{turns}. The baseline is the "
             f"oracle: a real run with the best of {len(result['variants'])} variants for each "
             f"kernel and size class, from a survey of {result['survey_rounds']} rounds. Every run "
             f"gave the results of {result['reference']}.",
             table(["Arm", "Seconds", "Over the oracle (95%)", "Claim"], rows)]
    if "training" in result:
        parts.append(f"Trained on `{'`, `'.join(result['training'])}`.")
    return parts + [line for arm in ("tuned", "online") if arm in times
                    for line in show_gains(result, arm)]


def show_gains(result: Result, arm: str) -> list[str]:
    times = result["rounds"]
    fixed = {name: times[name] for name in times if name in result["variants"]}
    if not fixed:
        return []
    best = fastest(fixed)
    comparison = Comparison(ratios(times[arm], times[best]), compare(times, arm, ORACLE).controls)
    lines = [f"{arm} over the best fixed variant, {best}: {comparison.ratio}. Within "
             f"{MARGIN_OVER_FIXED:.0%}: {comparison.verdict(MARGIN_OVER_FIXED)}."]
    if "omp" in fixed:
        lines.append(f"omp over {arm}: {estimate(ratios(times['omp'], times[arm]))}.")
    return lines


def show_ranks(result: Result) -> list[str]:
    rows = []
    for cell in result["cells"]:
        times = cell["rounds"]
        rows.append([str(cell["ranks"]), str(len(times[PLAIN])),
                     *(f"{statistics.median(times[arm]):.3f}" for arm in (PLAIN, TUNED)),
                     str(estimate(ratios(times[PLAIN], times[TUNED]))),
                     str(compare(times, TUNED, PLAIN).control)])
    return [f"`{result['command']}`, on ranks that share {result['cpus']} CPUs equally. The plain "
            "run has `omp` everywhere, `MPI_Isend` and `MPI_Irecv`. Every run gave the serial "
            "results.",
            table(["Ranks", "Rounds", "Plain, seconds", "Tuned, seconds", "Plain over tuned (95%)",
                   "Control"], rows)]


def cells_of(result: Result, pairing: Pairing) -> list[tuple[Any, str, Comparison]]:
    """Those that have the pairing's forms, each with its baseline's name."""
    return [(cell, *compared) for cell in result["cells"]
            if (compared := pairing.compare(cell["rounds"]))]


def title_of(pairing: Pairing) -> str:
    which = "the faster of hand-written" if len(pairing.baselines) > 1 else "hand-written"
    return f"{pairing.form} over {which} {' and '.join(pairing.baselines)}"


def show_mean(result: Result, pairing: Pairing, cells: list[Comparison]) -> str:
    mean = geometric_mean([cell.ratios for cell in cells])
    summary = f"Geometric mean of all: {mean}."
    gain = pairing.least_gains.get(result["programs"])
    if gain is None:
        return summary
    verdict = "met" if mean.high <= 1 / gain else "missed" if mean.low > 1 / gain else "unresolved"
    return f"{summary} At least {gain:g} times as fast: {verdict}."


def show_pairing(result: Result, pairing: Pairing) -> list[str]:
    cells = cells_of(result, pairing)
    if not cells:
        return []
    sizes = sorted({cell["size"] for cell, _, _ in cells})
    grid: dict[str, dict[int, str]] = {}
    verdicts: list[str] = []
    misses = []
    for cell, baseline, first in cells:
        text = str(first.ratio)
        if cell["size"] >= pairing.claimed_from:
            verdict = first.verdict(pairing.margin)
            if verdict == "missed":
                repeated = pairing.compare(cell.get("again", {}))
                second = repeated[1] if repeated else None
                misses.append(f"- {cell['kernel']} at {cell['size']}, over {baseline}: "
                              f"{verdict_of(first, second, pairing.margin)}")
                verdict = (second or first).verdict(pairing.margin)
            verdicts.append(verdict)
            text += MARKS[verdict]
        grid.setdefault(cell["kernel"], {})[cell["size"]] = text
    rows = [[kernel, *(row.get(size, "") for size in sizes)] for kernel, row in grid.items()]
    columns = [[first for cell, _, first in cells if cell["size"] == size] for size in sizes]
    rows.append(["geometric mean", *(str(geometric_mean([first.ratios for first in column]))
                                     for column in columns)])
    rows.append(["of the control", *(str(geometric_mean([first.controls for first in column]))
                                     for column in columns)])
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}{mark and f' ({mark[1]})'}"
                       for verdict, mark in MARKS.items())
    summary = show_mean(result, pairing, [first for *_, first in cells])
    if verdicts:
        where = f" from {pairing.claimed_from} up" if pairing.claimed_from else ""
        summary += f" Within {pairing.margin:.0%}{where}: {counts}."
    return [f"### {title_of(pairing)}, {len(cells[0][2].ratios)} rounds",
            table(["Kernel", *map(str, sizes)], rows), "\n".join([summary, *misses])]


def show_kernels(result: Result) -> list[str]:
    return [part for pairing in PAIRINGS for part in show_pairing(result, pairing)]


def show_launch(result: Result) -> list[str]:
    def cells(name: str, row: Any) -> list[str]:
        added = Estimate(row["ratio"], row.get("ratio_low", -math.inf),
                         row.get("ratio_high", math.inf))
        return [name, f"{row['direct_ns']:.1f}", f"{row['clock_ns']:.1f}", str(added),
                f"{row['control']:.3f}", row["label"]]

    rows = []
    for row in result["rows"]:
        rows.append(cells(row["name"].split("/")[1], row))
        if "again" in row:
            rows.append(cells("once more", row["again"]))
    return ["What a settled `auto_exec` launch adds to a direct call of the fastest variant, in "
            "calls of `steady_clock::now()`.",
            table(["Trip counts", "Direct, ns", "Clock, ns", "Added (95%)", "Control", "Claim"],
                  rows)]


def show_winners(result: Result) -> list[str]:
    times = result["rounds"]
    rows = []
    for arm in times:
        comparison, claim = compare(times, arm, BRUTE_FORCE), ""
        if arm not in (BRUTE_FORCE, control_of(BRUTE_FORCE), DEFAULTS):
            claim = f"within {MARGIN:.0%}: {comparison.verdict(MARGIN)}"
        rows.append([f"{BRUTE_FORCE} again (control)" if arm == control_of(BRUTE_FORCE) else arm,
                     f"{1e6 * statistics.median(times[arm]):.2f}",
                     "1" if arm == BRUTE_FORCE else str(comparison.ratio), claim])
    return [f"The winners measured again, in {len(times[BRUTE_FORCE])} rounds.",
            table(["Winner of", "Microseconds", "Over brute force's (95%)", "Claim"], rows)]


def show_searches(result: Result) -> list[str]:
    searches = result["searches"]
    rows = []
    for method, found in searches.items():
        efforts, claim = [str(found[key]) for key in ("tried", "runs")], ""
        if method != BRUTE_FORCE and BRUTE_FORCE in searches:
            shares = [found[key] / searches[BRUTE_FORCE][key] for key in ("tried", "runs")]
            efforts = [f"{count} ({share:.1%})" for count, share in zip(efforts, shares)]
            claim = f"a tenth of both: {'met' if max(shares) <= SHARE_OF_EFFORT else 'missed'}"
        rows.append([method, f"`{found['options']}`", *efforts, str(found["failed"]),
                     str(found["recalled_runs"]), " ".join(found["best"]["values"].values()),
                     claim])
    first = next(iter(searches.values()))
    parts = [f"{first['combinations']} combinations of {', '.join(first['best']['values'])}.",
             table(["Search", "Options", "Combinations tried", "Runs", "Failed",
                    "Runs from a journal", "Winner", "Claim"], rows)]
    return parts + (show_winners(result) if result["rounds"] else [])


def show(result: Result) -> str:
    kinds = {"totals": show_totals, "kernels": show_kernels,
             "launch": show_launch, "searches": show_searches, "ptx": show_device_code,
             "bytes": show_traffic, "compile": show_compile_time, "ranks": show_ranks}
    setup = "\n".join(f"- {name}: {value}" for name, value in result["setup"].items())
    if result["quick"]:
        setup += "\n- A quick run: its times mean nothing."
    return "\n\n".join([f"## {result['name']}", setup, *kinds[result["kind"]](result)]) + "\n"
