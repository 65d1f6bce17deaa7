"""Carries out a command line."""

import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Iterator, Sequence

from . import kernels
from .arguments import parse_arguments
from .compile_cases import FILE_CASES, QUICK_CASES
from .compile_time import measure_compile_time
from .device_code import TARGET, measure_device_code
from .errors import Failure
from .launch import measure_launch
from .output import Result, load_results
from .pack import pack
from .plots import plot
from .programs import Programs, choose_programs, folder_of
from .progress import note
from .ranks import measure_ranks
from .searches import Experiment
from .session import Session
from .tables import show
from .totals import TRAINED_ARMS, Plan, measure_totals
from .traffic import measure_traffic
from .trial import Effort, Trial
from .workloads import Workload, parse_workload, workload_kinds

TUNER_WORKLOADS = ("mix-launches", "sedov")
QUICK_EFFORT = Effort(seconds=0.001, long_seconds=0.002, survey_rounds=1, training_runs=2,
                      training_seconds=0.002, steps_in_turn=2)


def choose_workloads(options: Namespace) -> list[Workload]:
    if "workloads" not in options:
        return []
    default = TUNER_WORKLOADS if options.command == "tuner" else workload_kinds()
    workloads = [parse_workload(text, options.quick) for text in options.workloads or default]
    for workload in workloads:
        if not workload.can_train and set(options.arms) & set(TRAINED_ARMS):
            raise Failure(f"{workload.name} has no other work to train on, so it cannot have "
                          f"the arms {' and '.join(TRAINED_ARMS)}")
    return workloads


def measure(session: Session, options: Namespace) -> Iterator[Result]:
    if options.command == "ranks":
        for text in options.workloads:
            yield measure_ranks(session, parse_workload(text, options.quick), options.ranks)
        return
    workloads = choose_workloads(options)
    if options.command in ("all", "launch"):
        yield measure_launch(session)
    if options.command in ("all", "kernels"):
        sizes = options.sizes or (kernels.QUICK_SIZES if options.quick else kernels.SIZES)
        yield kernels.measure_kernels(session, options.kernels, sizes, options.forms)
    for number, workload in enumerate(workloads, 1):
        note(f"{workload.name}: workload {number} of {len(workloads)}")
        effort = QUICK_EFFORT if options.quick else Effort(
            options.seconds, options.long_seconds, options.survey_rounds, options.training_runs,
            options.training_seconds, options.steps_in_turn)
        with tempfile.TemporaryDirectory() as scratch:
            yield from measure_totals(session, Trial(session, workload, effort, Path(scratch)),
                                      Plan(options.arms, options.long_arms))


def run_measurements(options: Namespace) -> None:
    programs = choose_programs(options.build, options.programs)
    with tempfile.TemporaryDirectory() as discarded:
        default = Path(discarded) if options.quick else options.build / "bench" / programs.target
        session = Session(programs, options.output or default,
                          rounds=1 if options.quick else options.rounds,
                          repeats_misses=not options.once, quick=options.quick)
        if session.folder != Path(discarded):
            note(f"Results are saved in {session.folder} after each round.")
        for result in measure(session, options):
            print(show(result), flush=True)


def run_searches(options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as discarded:
        default = Path(discarded) if options.quick else options.build / "bench/search"
        experiment = Experiment(options.build, (options.output or default).resolve(), options.quick)
        print(show(experiment.run(options.stages, 1 if options.quick else options.rounds)))


def run_counts(options: Namespace) -> None:
    """Nothing is timed, and nothing runs on a GPU."""
    target, count = TARGET, measure_device_code
    if options.command == "bytes":
        is_emulated = (folder_of(options.build, TARGET) / "apollo-suite.emulated.so").is_file()
        target, count = options.programs or (TARGET if is_emulated else "host"), measure_traffic
    print(show(count(Session(Programs(options.build, target, None),
                             options.output or options.build / "bench" / target,
                             rounds=1, repeats_misses=False, quick=False))))


def run_compiles(options: Namespace) -> None:
    cases = options.cases or (QUICK_CASES if options.quick else FILE_CASES)
    with tempfile.TemporaryDirectory() as discarded:
        default = Path(discarded) if options.quick else options.build / "bench/compile"
        for target in options.targets:
            print(show(measure_compile_time(
                options.build, target, cases, options.output or default,
                rounds=1 if options.quick else options.rounds, repeats_misses=not options.once,
                quick=options.quick)), flush=True)


def carry_out(options: Namespace) -> None:
    if options.command == "show":
        for result in load_results(options.results):
            print(show(result))
    elif options.command == "plot":
        paths = [plot(result, options.output) for result in load_results(options.results)]
        print(*sorted({path for path in paths if path}), sep="\n")
    elif options.command == "pack":
        archive = options.output or options.build / "apollo-bench.tar.xz"
        pack(options.build, options.programs, archive)
        print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")
    elif options.command == "search":
        run_searches(options)
    elif options.command == "compile":
        run_compiles(options)
    elif options.command in ("ptx", "bytes"):
        run_counts(options)
    else:
        run_measurements(options)


def main(words: Sequence[str]) -> int:
    """Fails on a wrong result, never on a time."""
    try:
        carry_out(parse_arguments(words))
    except (Failure, OSError) as error:
        note(f"\nbench: error: {error}")
        return 1
    except KeyboardInterrupt:
        note("\nbench: interrupted; the finished rounds are saved")
        return 130
    return 0
