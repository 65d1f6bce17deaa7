"""A workload with what its arms need, each prepared when it is first asked for."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping

from . import models
from .errors import Failure
from .output import Cache, write_json
from .programs import Command, Settings
from .progress import note, track
from .rounds import interleave_in_turns
from .samples import Sample
from .session import Session
from .survey import Survey, record, summarise
from .turns import Outcome
from .workloads import Steps, Workload, check_results

# A run this long tells how many steps make a longer one.
PILOT_SECONDS = 0.3


@dataclass(frozen=True)
class Effort:
    seconds: float
    long_seconds: float
    survey_rounds: int
    training_runs: int
    training_seconds: float
    steps_in_turn: int


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def in_words(command: Command) -> str:
    return " ".join(word.name if isinstance(word, Path) else word for word in command)


class Trial:
    """The cache outlives a change to the runtime, so whatever that learns goes in `scratch`."""

    def __init__(self, session: Session, workload: Workload, effort: Effort, scratch: Path) -> None:
        self.session = session
        self.programs = session.programs
        self.workload = workload
        self.effort = effort
        self.scratch = scratch
        inputs = [self.programs.path(workload.program), *workload.input_files()]
        self.cache = Cache(session.folder, (self.programs.describe(), session.quick, workload,
                                            [digest_of(path) for path in inputs]))
        self.expected: dict[Steps, Any] = {}

    def describe(self, steps: Steps) -> str:
        return in_words(self.workload.command(steps))

    def describe_training(self) -> list[str]:
        return [in_words(command) for command in self.training_commands]

    def serial_results(self, steps: Steps) -> Any:
        if steps not in self.expected:
            self.expected[steps] = self.cache.value(
                f"{self.workload.name}-serial", steps,
                lambda: self.workload.serial_results(self.programs, steps))
        return self.expected[steps]

    def run(self, steps: Steps, settings: Settings) -> float:
        """Returns the seconds of a run whose results are the serial ones."""
        expected = self.serial_results(steps)
        outcome = self.workload.run(self.programs, steps, settings)
        check_results(f"`{self.describe(steps)}` with {dict(settings) or 'no settings'}",
                      outcome.checks, expected)
        return outcome.seconds

    def interleave(self, label: str, steps: Steps, arms: Mapping[str, Callable[[], Outcome]],
                   rounds: int) -> Iterator[dict[str, Outcome]]:
        # Or each arm of the first round would set out to find them.
        self.serial_results(steps)
        return interleave_in_turns(label, arms, rounds, self.effort.steps_in_turn)

    def steps_for(self, seconds: float, settings: Settings) -> Steps:
        if not self.workload.has_steps:
            return None

        def calibrate() -> int:
            note(f"{self.workload.name}: finding the steps for {seconds:g} s")
            steps = 1
            while True:
                took = self.workload.run(self.programs, steps, settings).seconds
                if took >= min(seconds / 2, PILOT_SECONDS):
                    return max(1, round(steps * seconds / took))
                steps *= 4

        return int(self.cache.value(f"{self.workload.name}-steps", seconds, calibrate))

    @cached_property
    def short_steps(self) -> Steps:
        return self.steps_for(self.effort.seconds, {})

    @cached_property
    def long_steps(self) -> Steps:
        return self.steps_for(self.effort.long_seconds, models.following(self.model("oracle")))

    @cached_property
    def variants(self) -> list[str]:
        run = partial(self.programs.run, self.workload.showing_every_variant(self.short_steps))
        return sorted(name for name in {sample["variant"] for sample in record(run, {})}
                      if self.session.uses_device or not name.startswith("offload"))

    def record_forced(self, variant: str) -> list[Sample]:
        samples = record(partial(self.run, self.short_steps), {"APOLLO_VARIANT": variant})
        return [sample for sample in samples if self.workload.is_timed(sample, self.short_steps)]

    @cached_property
    def survey(self) -> Survey:
        name, rounds = f"{self.workload.name}-survey", self.effort.survey_rounds
        arms = {variant: partial(self.record_forced, variant) for variant in self.variants}
        return Survey.from_json(self.cache.value(
            name, (self.short_steps, self.variants, rounds),
            lambda: summarise(self.interleave(name, self.short_steps, arms, rounds)).to_json()))

    @cached_property
    def training_commands(self) -> list[Command]:
        steps = self.steps_for(self.effort.training_seconds, {})
        return self.workload.training(steps, self.effort.training_runs)

    @cached_property
    def training_samples(self) -> Path:
        def fill(folder: Path) -> None:
            for command in track(f"{self.workload.name}, training runs", self.training_commands):
                self.programs.run(command, {"APOLLO_MODE": "record", "APOLLO_DIR": folder})

        key = (self.describe_training(), self.variants)
        return self.cache.folder(f"{self.workload.name}-training", key, fill)

    def model(self, arm: str) -> Path:
        path = self.scratch / f"{arm}.json"
        if not path.exists():
            if arm == "oracle":
                write_json(path, models.oracle_model(self.survey))
            else:
                models.train(self.programs, self.training_samples, path,
                             leave_kernels_out=arm == "general")
        return path

    @cached_property
    def history(self) -> Path:
        """What a first, long run leaves."""
        folder = self.scratch / "history"
        folder.mkdir()
        steps = self.long_steps
        note(f"{self.workload.name}: a first run, for its history")
        self.run(steps, {"APOLLO_DIR": folder})
        if all(path.name.startswith("samples-") for path in folder.iterdir()):
            raise Failure(f"`{self.describe(steps)}` left no history in APOLLO_DIR")
        return folder
