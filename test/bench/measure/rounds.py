"""Interleaved rounds."""

import random
from typing import Callable, Iterator, Mapping, TypeVar

from .progress import track

Outcome = TypeVar("Outcome")


def interleave(label: str, arms: Mapping[str, Callable[[], Outcome]],
               rounds: int) -> Iterator[dict[str, Outcome]]:
    """Yields each round, shuffled so that no arm always inherits another's caches."""
    shuffler = random.Random()
    order = [name for _ in range(rounds) for name in shuffler.sample(list(arms), len(arms))]
    outcomes: dict[str, Outcome] = {}
    for name in track(f"{label}, runs", order):
        outcomes[name] = arms[name]()
        if len(outcomes) == len(arms):
            yield outcomes
            outcomes = {}
