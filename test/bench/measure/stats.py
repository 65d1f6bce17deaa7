"""Paired ratios, their intervals, and verdicts."""

import math
import statistics
from dataclasses import dataclass
from typing import Literal, Mapping, Sequence

FEWEST_ROUNDS = 15
FEWEST_SURVEY_ROUNDS = 7

Series = Sequence[float]
Verdict = Literal["met", "missed", "unresolved"]


@dataclass(frozen=True)
class Estimate:
    """A median with its 95% interval."""

    median: float
    low: float
    high: float

    def __str__(self) -> str:
        if math.isinf(self.low):
            return f"{self.median:.3f}"
        return f"{self.median:.3f} ({self.low:.3f} to {self.high:.3f})"


def estimate(values: Series) -> Estimate:
    """The interval is the sign test's, which assumes nothing about the noise."""
    ordered = sorted(values)
    count = len(ordered)
    low, high = -math.inf, math.inf
    rank, outcomes_below = 0, 1
    while 40 * outcomes_below <= 2**count:
        low, high = ordered[rank], ordered[-1 - rank]
        rank += 1
        outcomes_below += math.comb(count, rank)
    return Estimate(statistics.median(ordered), low, high)


def ratios(times: Series, baseline: Series) -> list[float]:
    return [time / base for time, base in zip(times, baseline)]


def fastest(times: Mapping[str, Series]) -> str:
    """The name with the lowest median."""
    return min(times, key=lambda name: statistics.median(times[name]))


def geometric_mean(cells: Sequence[Series]) -> Estimate:
    """Taken over the cells in each round, so that the rounds give an interval."""
    return estimate([statistics.geometric_mean(round_) for round_ in zip(*cells)])


def control_of(arm: str) -> str:
    """The name of a baseline's second run in each round."""
    return arm + "#2"


@dataclass(frozen=True)
class Comparison:
    """An arm over its baseline, and the baseline over itself, round by round."""

    ratios: Series
    controls: Series

    @property
    def ratio(self) -> Estimate:
        return estimate(self.ratios)

    @property
    def control(self) -> Estimate:
        return estimate(self.controls)

    def verdict(self, margin: float) -> Verdict:
        """Of the claim that the arm takes at most 1 + margin times as long."""
        if len(self.ratios) < FEWEST_ROUNDS or abs(self.control.median - 1) > margin:
            return "unresolved"
        if self.ratio.high <= 1 + margin:
            return "met"
        return "missed" if self.ratio.low > 1 + margin else "unresolved"


def compare(times: Mapping[str, Series], arm: str, baseline: str) -> Comparison:
    return Comparison(ratios(times[arm], times[baseline]),
                      ratios(times[control_of(baseline)], times[baseline]))
