"""The programs whose whole runs are timed."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Mapping, NamedTuple, Optional

from .errors import Failure
from .programs import DECKS, ROOT, Command, Programs, Settings, parse_json
from .samples import Sample

TOLERANCE = 1e-9

# Nothing for a workload that has a length of its own.
Steps = Optional[int]
Checks = Mapping[str, Any]


class Outcome(NamedTuple):
    seconds: float
    checks: Checks


def check_results(run: str, checks: Checks, serial: Checks) -> None:
    for name in sorted({*checks, *serial}):
        value, expected = checks.get(name), serial.get(name)
        if not (isinstance(value, (int, float)) and isinstance(expected, (int, float))
                and math.isclose(value, expected, rel_tol=TOLERANCE)):
            raise Failure(f"wrong result: {run} gave {name} = {value}, the serial form {expected}")


def outcome_of(programs: Programs, command: Command, settings: Settings) -> Outcome:
    printed = parse_json(programs.run(command, settings).rstrip().rpartition("\n")[2], command[0])
    if not (isinstance(printed, dict) and printed.get("checks") and printed.get("seconds", 0) > 0):
        raise Failure(f"{command[0]} did not print its seconds and its checks")
    return Outcome(printed["seconds"], printed["checks"])


@dataclass(frozen=True)
class Workload(ABC):
    program: ClassVar[str]
    reference_name: ClassVar[str]
    has_steps: ClassVar[bool] = True
    can_train: ClassVar[bool] = True
    takes_turns: ClassVar[bool] = False

    name: str
    # For the program.
    options: tuple[tuple[str, str], ...]

    @abstractmethod
    def command(self, steps: Steps) -> Command:
        """The run whose loops are tuned."""

    @abstractmethod
    def serial_results(self, programs: Programs, steps: Steps) -> Checks:
        """What every timed run must give."""

    def training(self, steps: Steps, runs: int) -> list[Command]:
        """Similar work, but never this work."""
        return []

    def showing_every_variant(self, steps: Steps) -> Command:
        """A run with enough launches of one size for each variant to get its turn."""
        return self.command(steps)

    def is_timed(self, launch: Sample, steps: Steps) -> bool:
        return True

    def input_files(self) -> list[Path]:
        return []

    def run(self, programs: Programs, steps: Steps, settings: Settings) -> Outcome:
        return outcome_of(programs, self.command(steps), settings)


class Mix(Workload):
    program = "apollo-suite"
    reference_name = "the plain serial loops"

    def command(self, steps: Steps, form: str = "apollo", other_seed: int = 0) -> Command:
        options = {"balance": self.name.removeprefix("mix-"), "seed": "1", **dict(self.options)}
        if not options["seed"].isdecimal():
            raise Failure(f"the seed '{options['seed']}' is not a number")
        options["seed"] = str(int(options["seed"]) + other_seed)
        return [self.program, "mix", f"--form={form}", f"--steps={steps}",
                *(f"--{key}={value}" for key, value in options.items())]

    def serial_results(self, programs: Programs, steps: Steps) -> Checks:
        return outcome_of(programs, self.command(steps, form="serial"), {}).checks

    def training(self, steps: Steps, runs: int) -> list[Command]:
        return [self.command(steps, other_seed=run + 1) for run in range(runs)]

    def showing_every_variant(self, steps: Steps) -> Command:
        small = (("smallest", "1000"), ("largest", "1000"), ("problems", "1"))
        return Mix("mix-launches", self.options + small).command(steps=32)

    def is_timed(self, launch: Sample, steps: Steps) -> bool:
        """Launches for the checksums follow the timed steps."""
        return float(launch["app.timestep"]) != steps


def decks() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ROOT / DECKS).glob("*.deck"))}


class Deck(Workload):
    """Its patches change as it goes, so a shorter run would be other work."""

    program = "apollo-amr"
    reference_name = "the run with `APOLLO_VARIANT=seq`"
    has_steps = False
    takes_turns = True

    def command(self, steps: Steps) -> Command:
        return [self.program, decks()[self.name],
                *(f"{key}={value}" for key, value in self.options)]

    def serial_results(self, programs: Programs, steps: Steps) -> Checks:
        return self.run(programs, steps, {"APOLLO_MODE": "off", "APOLLO_VARIANT": "seq"}).checks

    def training(self, steps: Steps, runs: int) -> list[Command]:
        """One deck's other settings may not suit the next."""
        limit = tuple(option for option in self.options if option[0] == "max_steps")
        others = [Deck(deck, limit) for deck in decks() if deck != self.name]
        return [others[run % len(others)].command(steps) for run in range(runs)]

    def input_files(self) -> list[Path]:
        return list(decks().values())


class Example(Workload):
    """docs/examples/patches.cpp fails unless it gives the results of its own serial loops."""

    program = "patches"
    reference_name = "its own serial loops"
    can_train = False

    def command(self, steps: Steps) -> Command:
        return [self.program, str(steps)]

    def serial_results(self, programs: Programs, steps: Steps) -> Checks:
        return {}

    def run(self, programs: Programs, steps: Steps, settings: Settings) -> Outcome:
        seconds = re.search(r"steps: (\S+) s\nresults equal",
                            programs.run(self.command(steps), settings))
        if seconds is None:
            raise Failure("patches did not print its seconds and that its results are equal")
        return Outcome(float(seconds[1]), {})


def workload_kinds() -> dict[str, type[Workload]]:
    return {"mix-launches": Mix, "mix-time": Mix, **dict.fromkeys(decks(), Deck),
            "patches": Example}


QUICK_OPTIONS: dict[type[Workload], dict[str, str]] = {
    Mix: {"largest": "1000", "problems": "2"}, Deck: {"cells": "32", "max_steps": "3"}}


def parse_workload(text: str, quick: bool) -> Workload:
    """From NAME[:KEY=VALUE]..."""
    name, *settings = text.split(":")
    kind = workload_kinds().get(name)
    if kind is None:
        raise Failure(f"there is no workload '{name}'; there are {', '.join(workload_kinds())}")
    if settings and kind is Example:
        raise Failure(f"{name} takes no settings")
    options = dict(QUICK_OPTIONS.get(kind, {}) if quick else {})
    for setting in settings:
        key, _, value = setting.partition("=")
        if not key or not value:
            raise Failure(f"'{setting}' in '{text}' is not KEY=VALUE")
        options[key] = value
    return kind(name, tuple(options.items()))
