"""Runs apollo-c++, and the plain clang++ that it is compared with."""

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Sequence

from .errors import Failure
from .machine import find_gpu
from .programs import Command

TARGETS = ("none", "host", "sm_90")
FLAGS = ("-std=c++17", "-O2")


class Usage(NamedTuple):
    """Of a command and all that it starts."""

    seconds: float
    megabytes: float


def usage_of(command: Command) -> Usage:
    """Processor time, user and system, and the peak memory of the largest process."""
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        child = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            log.seek(0)
            raise Failure(f"`{shlex.join(words)}` ended with status {child.returncode}:\n"
                          f"{log.read()[-2000:]}")
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)


@dataclass(frozen=True)
class Compiler:
    command: Command
    libraries: Command
    has_plugin: bool

    def __str__(self) -> str:
        return shlex.join(map(str, self.command))

    def compile(self, source: Path, output: Path, has_kernels: bool) -> Usage:
        used = usage_of([*self.command, "-c", source, "-o", output])
        is_tuned = b"launch_tuned" in output.read_bytes()
        if is_tuned != (has_kernels and self.has_plugin):
            raise Failure(f"{self.command[0]} made {'' if is_tuned else 'no '}tuned kernels "
                          f"of {source}")
        return used

    def link(self, objects: Sequence[Path], output: Path) -> Usage:
        return usage_of([*self.command, *objects, *self.libraries, "-o", output])


class Compilers(NamedTuple):
    version: str
    apollo: Compiler
    plain: Compiler


def find_compilers(build: Path, target: str) -> Compilers:
    """The baseline has the Clang, the headers and the CUDA that apollo-c++ uses."""
    apollo = [str(build / "bin/apollo-c++")]
    # Where `none` is the default, the search for a GPU is timed too.
    if target != "none" or find_gpu():
        apollo.append(f"--apollo-offload={target}")
    banner = subprocess.run([*apollo, "-v"], capture_output=True, text=True, check=False).stderr

    def told(pattern: str) -> str:
        if found := re.search(pattern, banner, re.MULTILINE):
            return found[1]
        raise Failure(f"`{shlex.join(apollo)}` cannot be used:\n{banner}")

    plain = [told("^InstalledDir: (.*)") + "/clang++", "-fopenmp"]
    if target == "host":
        plain.append("-fopenmp-targets=" + told("^Target: (.*)"))
    elif target != "none":
        plain += [f"--offload-arch={target}", "-foffload-lto",
                  "--cuda-path=" + told("^Found CUDA installation: (.*), version")]
    return Compilers(told(r"clang version (\S+)"), Compiler([*apollo, *FLAGS], [], True),
                     Compiler([*plain, "-isystem", build / "include", *FLAGS],
                              [f"-L{build}/lib", "-lapollo"], False))
