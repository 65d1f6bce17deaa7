"""Builds one file of kernels, runs every variant, and judges each kernel."""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import diagnostics
from generate import HARNESS, generate, program

RETARGET = Path(__file__).resolve().parents[1] / "support/emulated_gpu/retarget.py"
FLAGS = ["-std=c++20", f"-I{HARNESS}", "-fno-caret-diagnostics"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
VARIANTS = {"strict": ["", "seq", "simd", "omp", "offload"], "emulated-gpu": ["", "offload"]}
COMPILE_SECONDS, RUN_SECONDS = 900, 120


class GeneratorFault(Exception):
    """The serial build failed, so Apollo is not to blame."""


@dataclass
class Verdict:
    number: int
    constructs: frozenset
    is_offloaded: bool = False
    refusals: set = field(default_factory=set)
    faults: list = field(default_factory=list)


def execute(command, seconds, environment=None, folder=None):
    try:
        return subprocess.run([str(word) for word in command], capture_output=True, text=True,
                              errors="replace", timeout=seconds, env=environment, cwd=folder,
                              check=False)
    except subprocess.TimeoutExpired as expired:
        return subprocess.CompletedProcess(
            command, 124, (expired.stdout or b"").decode(), f"error: not done in {seconds} s")


def checked(command):
    result = execute(command, COMPILE_SECONDS)
    if result.returncode != 0:
        raise GeneratorFault(f"without Apollo, {command[0]} failed:\n{result.stderr[:4000]}")
    return result


def checksums(result):
    return {int(number): checksum
            for number, checksum in re.findall(r"^kernel (\d+): (\w+)$", result.stdout, re.M)}


def build_harness(options, path):
    checked([options.clang, *FLAGS, "-O2", *(SANITIZERS if options.validate else []),
             "-c", HARNESS / "harness.cpp", "-o", path])


class Batch:
    def __init__(self, options, harness, level, folder):
        self.options, self.harness, self.level = options, harness, level
        self.source, self.binary = folder / "kernels.cpp", folder / "kernels"
        self.verdicts, self.serial, self.kernel_at = {}, {}, {}

    def judge(self, kernels):
        self.verdicts = {k.number: Verdict(k.number, k.constructs) for k in kernels}
        self.run_serially(kernels)
        if not self.options.validate:
            self._build_and_run(kernels)
        return list(self.verdicts.values())

    def run_serially(self, kernels):
        """Returns what they print."""
        self._write(kernels)
        checked([self.options.clang, *FLAGS, "-O0", f"-I{self.options.reference}",
                 *(SANITIZERS if self.options.validate else []),
                 self.source, self.harness, "-o", self.binary])
        result = checked([self.binary])
        self.serial = checksums(result)
        return result.stdout

    def build(self):
        """Returns the result of the step that failed, or else the compiler's."""
        is_gpu = self.options.device == "emulated-gpu"
        target = ["--apollo-offload=sm_90", "-Wl,--save-temps"] if is_gpu else [
            "--apollo-offload=host"]
        compiled = execute([self.options.compiler, *target, *FLAGS, self.level, self.source,
                            self.harness, "-o", self.binary],
                           COMPILE_SECONDS, folder=self.binary.parent)
        if compiled.returncode != 0 or not is_gpu:
            return compiled
        retargeted = execute([sys.executable, RETARGET, "--clang", self.options.clang, self.binary],
                             COMPILE_SECONDS, folder=self.binary.parent)
        return retargeted if retargeted.returncode != 0 else compiled

    def _write(self, kernels):
        text, self.kernel_at = program(kernels)
        self.source.write_text(text)

    def _blame(self, numbers, fault):
        """A fault that no single kernel explains is recorded once, at the first."""
        if len(numbers) > 1:
            fault += f" (in the file of kernels {numbers[0]} to {numbers[-1]})"
        self.verdicts[numbers[0]].faults.append(f"{self.level} {fault}")

    def _build_and_run(self, kernels):
        """Returns whether they compiled. Halves a file that does not, to find the kernel."""
        self._write(kernels)
        numbers = [kernel.number for kernel in kernels]
        result = self.build()
        if result.returncode != 0:
            half = len(kernels) // 2
            if half == 0 or all([self._build_and_run(kernels[:half]),
                                 self._build_and_run(kernels[half:])]):
                self._blame(numbers, f"build: {diagnostics.cause_of_failure(result)}")
            return False
        refusals = diagnostics.compile_time_refusals(result.stderr, self.kernel_at)
        for number, reasons in refusals.items():
            self.verdicts[number].refusals |= reasons
        for variant in VARIANTS[self.options.device]:
            self._run(variant, numbers)
        return True

    def _run(self, variant, numbers):
        if not numbers:
            return
        result = execute([self.binary, *numbers], RUN_SECONDS, self._environment(variant))
        step, printed = variant or "tuned", checksums(result)
        if result.returncode != 0:
            fault, done = f"{step}: {diagnostics.cause_of_failure(result)}", len(printed)
            self._blame(numbers[done:done + 1] or numbers, fault)
            # The crash took the launch counts of the kernels before it.
            if done < len(numbers):
                self._run(variant, numbers[:done])
                self._run(variant, numbers[done + 1:])
            return
        for number in numbers:
            if printed.get(number) != self.serial[number]:
                self._blame([number], f"{step}: wrong result")
        # The runtime would hide a kernel's failure by running it on the host.
        if failure := re.search(r"warning: .*CUDA error.*", result.stderr):
            self._blame(numbers, f"{step}: {failure[0]}")
        if variant == "offload":
            self._count_launches(result.stderr, numbers)

    def _count_launches(self, stderr, numbers):
        launches = diagnostics.launches_by_variant(stderr, self.kernel_at)
        claimed = sum(counts["offload"] for counts in launches.values())
        claimed += diagnostics.extent_checks(stderr)
        seen = diagnostics.device_launches(stderr)
        if claimed != seen:
            self._blame(numbers, f"offload: {claimed} launches reported, {seen} on the device")
            return
        for number, counts in launches.items():
            self.verdicts[number].is_offloaded = 0 < counts["offload"] == sum(counts.values())
        for number, reason in diagnostics.run_time_refusals(stderr, self.kernel_at).items():
            self.verdicts[number].refusals.add(reason)

    def _environment(self, variant):
        inherited = {name: value for name, value in os.environ.items()
                     if not name.startswith(("APOLLO_", "OMP_"))}
        return inherited | self.options.device_environment | {
            "APOLLO_VARIANT": variant, "APOLLO_REPORT": "1" if variant == "offload" else "0",
            # Several threads on any machine, and none spinning while other jobs compile.
            "OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}


def judge_file(options, harness, numbers, level):
    kernels = [generate(options.seed, number, options.without) for number in numbers]
    with tempfile.TemporaryDirectory() as folder:
        return Batch(options, harness, level, Path(folder)).judge(kernels)
