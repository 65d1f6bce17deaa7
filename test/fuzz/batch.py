"""Builds one file of kernels, runs every variant, and judges each kernel."""

import re
import sys
import tempfile
from pathlib import Path

import diagnostics
from generate import HARNESS, generate, program
from running import (COMPILE_SECONDS, RUN_SECONDS, SANITIZERS, around_crashes, checked,
                     environment_with, execute, execute_with_profile)
from verdicts import Verdict, count_offloads, note_refusals

RETARGET = Path(__file__).resolve().parents[1] / "support/emulated_gpu/retarget.py"
FLAGS = ["-std=c++20", f"-I{HARNESS}", "-fno-caret-diagnostics"]
VARIANTS = {"strict": ["", "seq", "simd", "omp", "offload"], "emulated-gpu": ["", "offload"]}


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
        text, kernel_at = program(kernels)
        self.kernel_at = {f"{self.source.name}:{line}": n for line, n in kernel_at.items()}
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
        note_refusals(result.stderr, self.kernel_at, self.verdicts)
        for variant in VARIANTS[self.options.device]:
            self._run(variant, numbers)
        return True

    def _run(self, variant, all_numbers):
        # Several threads on any machine.
        environment = environment_with(threads=3) | self.options.device_environment | {
            "APOLLO_VARIANT": variant}
        step = variant or "tuned"
        for numbers, result in around_crashes(
                all_numbers,
                lambda some: execute_with_profile([self.binary, *some], RUN_SECONDS, environment),
                lambda result: len(checksums(result))):
            if result.returncode != 0:
                self._blame(numbers, f"{step}: {diagnostics.cause_of_failure(result)}")
                continue
            printed = checksums(result)
            for number in numbers:
                if printed.get(number) != self.serial[number]:
                    self._blame([number], f"{step}: wrong result")
            # The runtime would hide a kernel's failure by running it on the host.
            if failure := re.search(r"warning: .*CUDA error.*", result.stderr):
                self._blame(numbers, f"{step}: {failure[0]}")
            if variant == "offload":
                if fault := count_offloads(result, self.kernel_at, self.verdicts):
                    self._blame(numbers, f"offload: {fault}")


def judge_file(options, harness, numbers, level):
    kernels = [generate(options.seed, number, options.without) for number in numbers]
    with tempfile.TemporaryDirectory() as folder:
        return Batch(options, harness, level, Path(folder)).judge(kernels)
