"""Interleaved rounds."""

import random
from typing import Callable, Iterator, Mapping

from .progress import track
from .turns import Outcome, Player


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


def interleave_in_turns(label: str, arms: Mapping[str, Callable[[], Outcome]], rounds: int,
                        steps_in_turn: int) -> Iterator[dict[str, Outcome]]:
    """The same, but a round's runs proceed together, a shuffled turn at a time."""
    shuffler = random.Random()
    for _ in track(f"{label}, rounds", range(rounds)):
        players = {name: Player(arm, steps_in_turn) for name, arm in arms.items()}
        try:
            while waiting := [player for player in players.values() if not player.is_done]:
                for player in shuffler.sample(waiting, len(waiting)):
                    player.play_turn()
        finally:
            for player in players.values():
                player.cancel()
        yield {name: player.outcome for name, player in players.items()}
