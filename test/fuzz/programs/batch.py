"""Builds programs that share a layout with and without Apollo, runs them, and judges each."""

import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import diagnostics
from running import (COMPILE_SECONDS, RUN_SECONDS, GeneratorFault, around_crashes, checked,
                     environment_with, execute, execute_with_profile)
from verdicts import Verdict, count_offloads, note_refusals

from . import results
from .commands import toolchains
from .constructs import GROUPS
from .generate import generate
from .results import Match
from .runs import PHASES, runs_for
from .sources import Sources


@dataclass
class LoopVerdict(Verdict):
    is_tuned: bool = False


@dataclass
class ProgramVerdict:
    seed: int
    loops: list
    faults: list = field(default_factory=list)


class Batch:
    def __init__(self, options, harness, programs, folder):
        self.options, self.harness, self.folder = options, harness, folder
        self.plain, self.tested = toolchains(options)
        self.programs = {program.seed: program for program in programs}
        self.steps = {step.label: step for program in programs for step in program.steps}
        self.loops = {label: LoopVerdict(label, step.all_constructs)
                      for label, step in self.steps.items()}
        for label, step in self.steps.items():
            if step.loop.schedule in ("simd-exec", "cpu-parallel-exec"):
                self.loops[label].refusals.add("its policy is for the host")
            if any(file.constructs & GROUPS["compilers"].keys() for file in step.files):
                self.loops[label].refusals.add("a file with it is not compiled for a device")
        self.verdicts = {p.seed: ProgramVerdict(p.seed, [self.loops[s.label] for s in p.steps])
                         for p in programs}
        self.sources = None
        self.compiled = {}  # For each file, the text and the result of its last compile
        self.expected = {}  # For each thread count, what plain Clang's build records
        self.host_bits = defaultdict(dict)  # For each Key, the first run that gave each hash

    def judge(self):
        runs = runs_for(next(iter(self.programs.values())).layout)
        self._build_and_run_plainly({run.threads for run in runs})
        while self.programs and not self._build():
            pass
        for run in runs:
            self._run(run)
        if not self.options.validate:
            self._check_repeatability()
        return list(self.verdicts.values())

    def _blame(self, seeds, fault, step=None):
        """A fault that no single program explains is recorded once, at the first."""
        if len(seeds) > 1:
            fault += f" (in the batch of programs {seeds[0]} to {seeds[-1]})"
        self.verdicts[seeds[0]].faults.append(fault)
        for loop in [self.loops[step]] if step else [
                loop for seed in seeds for loop in self.verdicts[seed].loops]:
            loop.faults.append(fault)

    def _write(self, toolchain):
        self.sources = Sources(list(self.programs.values()))
        self.sources.write(self.folder)
        (self.folder / toolchain.name).mkdir(exist_ok=True)

    def _build_and_run_plainly(self, thread_counts):
        self._write(self.plain)
        for command in [*map(self.plain.compile, self.sources.files),
                        *self.plain.link(self.sources, self.harness)]:
            checked(command, folder=self.folder)
        for threads in thread_counts:
            self.expected[threads] = results.read(checked(
                [self.plain.executable, PHASES], environment_with(threads), self.folder))
            recorded = {(key.step, key.name) for key in self.expected[threads]}
            if recorded != {(label, name) for label, step in self.steps.items()
                            for name in step.records}:
                raise GeneratorFault("without Apollo, the programs do not record what they should")

    def _compile(self, file):
        text = self.sources.texts[f"{file.name}.cpp"]
        if self.compiled.get(file, [None])[0] != text:
            self.compiled[file] = text, execute(self.tested.compile(file), COMPILE_SECONDS,
                                                folder=self.folder)
        return self.compiled[file][1]

    def _build(self):
        """Returns whether they built. If not, the programs that are to blame are dropped."""
        self._write(self.tested)
        compiled = [self._compile(file) for file in self.sources.files]
        failures = [result for result in compiled if result.returncode != 0]
        for command in self.tested.link(self.sources, self.harness):
            if not failures and (linked := execute(command, COMPILE_SECONDS,
                                                   folder=self.folder)).returncode != 0:
                failures.append(linked)
        for result in failures:
            self._drop_culprits(result)
        if not failures:
            self._read_remarks(compiled)
        return not failures

    def _read_remarks(self, compiled):
        for result in compiled:
            note_refusals(result.stderr, self.sources.step_at, self.loops)
        for label, loop in self.loops.items():
            # No program differs on the device, so the compiler has mixed up two kernels.
            for reason in loop.refusals:
                if reason.startswith("the device sees other code"):
                    self._blame([self.steps[label].program.seed],
                                f"build: loop {label} is refused: {reason}", label)

    def _drop_culprits(self, result):
        culprits = {}
        for error in diagnostics.errors(result.stderr):
            places = re.findall(diagnostics.LOCATION, error)
            seeds = [self.sources.seed_at[p] for p in places if p in self.sources.seed_at]
            # The linker and a stack dump give no line, but a namespace.
            seeds += [int(seed) for seed in re.findall(r"\bp(\d+)::", error)]
            if seeds and seeds[0] in self.verdicts:
                culprits.setdefault(seeds[0], error.replace(":\n", ": ").splitlines()[0])
        for seed, error in culprits.items():
            if self.programs.pop(seed, None):
                self._blame([seed], f"build: {error}")
        if not culprits and self.programs:
            self._blame(list(self.programs), f"build: {diagnostics.cause_of_failure(result)}")
            self.programs.clear()

    def _run(self, run):
        environment = environment_with(run.threads) | run.settings
        if not run.is_on_host:
            environment |= self.options.device_environment
        name = f"{run.name}, {run.threads} threads"

        def start(seeds):
            launch = execute_with_profile if run.is_counted else execute
            return launch([self.tested.executable, run.rounds, *seeds], RUN_SECONDS * 5,
                          environment, self.folder)

        for seeds, result in around_crashes(list(self.programs), start, results.finished):
            if result.returncode != 0:
                self._blame(seeds, f"{name}: {diagnostics.cause_of_failure(result)}")
                # Each crash costs two more processes, and each hang far more.
                if len(seeds) == 1:
                    del self.programs[seeds[0]]
                continue
            self._compare(run, name, set(seeds), results.read(result))
            if run.is_counted and not self.options.validate:
                self._count_launches(run, seeds, result)

    def _compare(self, run, name, seeds, recorded):
        for key, plain in self.expected[run.threads].items():
            step, got = self.steps[key.step], recorded.get(key, {})
            if step.program.seed not in seeds or self.loops[key.step].faults:
                continue
            if wrong := results.difference(got, plain, step.records[key.name], run.is_on_host):
                self._blame([step.program.seed], f"{name}: {key.name} of loop {key.step} {wrong}",
                            key.step)
            elif run.is_on_host:
                for bits in got:
                    self.host_bits[key].setdefault(bits, name)

    def _count_launches(self, run, seeds, result):
        if run.is_on_host:
            launches = diagnostics.launches_by_variant(result.loops, self.sources.step_at)
            for label, counts in launches.items():
                self.loops[label].is_tuned = counts["seq"] > 0
        elif fault := count_offloads(result, self.sources.step_at, self.loops):
            self._blame(seeds, f"{run.name}: {fault}")

    def _check_repeatability(self):
        for key, runs in self.host_bits.items():
            step, loop = self.steps[key.step], self.loops[key.step]
            is_left_as_written = step.spelling.has_openmp_threads and not loop.is_tuned
            if (len(runs) > 1 and step.records[key.name].match == Match.REPEATABLE
                    and not is_left_as_written and not loop.faults):
                first, second, *_ = runs.values()
                self._blame([step.program.seed], f"{second}: {key.name} of loop {key.step} has "
                            f"other bits than under {first}", key.step)


def judge_batch(options, harness, seeds):
    with tempfile.TemporaryDirectory() as folder:
        return Batch(options, harness, generate(seeds, options.without), Path(folder)).judge()
