"""The adaptive mesh application under MPI: all tuned, against nothing tuned."""

import os
import shutil
from dataclasses import replace
from functools import partial
from typing import Sequence

from .errors import Failure
from .output import Result
from .programs import Settings
from .rounds import interleave
from .searches import ON_ONE_MACHINE
from .session import Session
from .stats import control_of
from .trial import in_words
from .workloads import Checks, Deck, Workload, check_results, outcome_of

PROGRAM = "apollo-amr-mpi"
TUNED, PLAIN = "tuned", "plain"
SETTINGS: dict[str, dict[str, str]] = {TUNED: {}, PLAIN: {"APOLLO_MODE": "off"}}


def shared_by_all_ranks(checks: Checks) -> Checks:
    """Ranks cut patches, and so launch more loops."""
    return {name: value for name, value in checks.items() if name != "launches"}


def measure_ranks(session: Session, deck: Workload, counts: Sequence[int]) -> Result:
    if not isinstance(deck, Deck):
        raise Failure(f"{deck.name} is not a deck of the adaptive mesh application")
    if shutil.which("mpirun") is None:
        raise Failure("there is no mpirun on the PATH")
    cpus = len(os.sched_getaffinity(0))
    words = [PROGRAM, *deck.command(None)[1:]]
    serial = shared_by_all_ranks(deck.serial_results(session.programs, None))
    inherited = {name: os.environ.get(name, value) for name, value in ON_ONE_MACHINE.items()}

    def run(ranks: int, arm: str) -> float:
        # Open MPI would bind a lone rank, with all its threads, to one core.
        programs = replace(session.programs,
                           launcher=("mpirun", "--bind-to", "none", "-n", str(ranks)))
        settings: Settings = {**inherited, **SETTINGS[arm],
                              "OMP_NUM_THREADS": str(max(1, cpus // ranks))}
        outcome = outcome_of(programs, [*words, f"exchange={arm}"], settings)
        check_results(f"the {arm} run on {ranks} ranks", shared_by_all_ranks(outcome.checks),
                      serial)
        return outcome.seconds

    result, save = session.start_result("ranks", f"{deck.name}-ranks", command=in_words(words),
                                        cpus=cpus, cells=[])
    for ranks in counts:
        arms = {TUNED: partial(run, ranks, TUNED), PLAIN: partial(run, ranks, PLAIN),
                control_of(PLAIN): partial(run, ranks, PLAIN)}
        rounds: dict[str, list[float]] = {arm: [] for arm in arms}
        result["cells"].append({"ranks": ranks, "rounds": rounds})
        for times in interleave(f"{deck.name} on {ranks}", arms, session.rounds):
            for arm, seconds in times.items():
                rounds[arm].append(seconds)
            save()
    return result
