"""The total time of a workload, tuned in each way, over that of its oracle."""

import shutil
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterator, Mapping, Sequence

from . import models
from .output import Result
from .session import Session
from .stats import compare, control_of
from .trial import Trial
from .workloads import Steps

ORACLE = "oracle"
ARMS = ("fixed", "best-fixed", "omp", "tuned", "model", "general", "history", "online")
TRAINED_ARMS = ("model", "general")
# How much longer than the oracle each may take.
MARGINS = {"model": 0.03, "general": 0.10, "history": 0.03, "tuned": 0.05, "online": 0.05}

Arm = Callable[[], float]


@dataclass(frozen=True)
class Plan:
    arms: Sequence[str]
    long_arms: Sequence[str]


def run_with_history(trial: Trial, steps: Steps, history: Path) -> float:
    """On a copy, so that every round is a second run."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(history, folder, dirs_exist_ok=True)
        return trial.run(steps, {"APOLLO_DIR": folder})


def arms_for(trial: Trial, name: str, steps: Steps) -> dict[str, Arm]:
    if name in ("fixed", "best-fixed"):
        variants = (trial.survey.variants if name == "fixed"
                    else [trial.survey.fastest_constant()])
        return {variant: partial(trial.run, steps, {"APOLLO_VARIANT": variant})
                for variant in variants}
    if name == "omp":
        return {name: partial(trial.run, steps, {"APOLLO_VARIANT": name})}
    if name == "history":
        return {name: partial(run_with_history, trial, steps, trial.history)}
    if name in ("tuned", "online"):
        return {name: partial(trial.run, steps, {})}
    return {name: partial(trial.run, steps, models.following(trial.model(name)))}


def time_arms(session: Session, trial: Trial, name: str, steps: Steps,
              arms: Mapping[str, Arm]) -> Result:
    result, save = session.start_result(
        "totals", name, command=trial.describe(steps), reference=trial.workload.reference_name,
        survey_rounds=trial.effort.survey_rounds, variants=trial.survey.variants, rounds={},
        steps_in_turn=trial.effort.steps_in_turn if trial.workload.takes_turns else 0)
    if set(arms) & set(TRAINED_ARMS):
        result["training"] = trial.describe_training()
    oracle = arms_for(trial, ORACLE, steps)[ORACLE]

    def run_rounds(label: str, key: str, chosen: Mapping[str, Arm]) -> None:
        everything = {**chosen, ORACLE: oracle, control_of(ORACLE): oracle}
        result[key] = {arm: [] for arm in everything}
        for times in trial.interleave(label, steps, everything, session.rounds):
            for arm, seconds in times.items():
                result[key][arm].append(seconds)
            save()

    run_rounds(name, "rounds", arms)
    missed = {arm: run for arm, run in arms.items() if arm in MARGINS
              and compare(result["rounds"], arm, ORACLE).verdict(MARGINS[arm]) == "missed"}
    if missed and session.repeats_misses:
        run_rounds(f"{name}, {' and '.join(missed)} once more", "again", missed)
    return result


def measure_totals(session: Session, trial: Trial, plan: Plan) -> Iterator[Result]:
    """Arms of one length share their rounds, and so the oracle and its control."""
    by_length: dict[Steps, dict[str, Arm]] = {}
    for arm in plan.arms:
        steps = trial.long_steps if arm in plan.long_arms else trial.short_steps
        by_length.setdefault(steps, {}).update(arms_for(trial, arm, steps))
    for steps, arms in by_length.items():
        name = trial.workload.name + ("" if steps == trial.short_steps else "-long")
        yield time_arms(session, trial, name, steps, arms)
