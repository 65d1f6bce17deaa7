"""Finds the programs built for one offload target, and runs them."""

import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence, Union

from . import machine
from .errors import Failure
from .progress import note
from .turns import run_process

# Of a checkout or an unpacked archive, which has the same shape and its libraries too.
ROOT = Path(__file__).resolve().parents[3]
PACKED_LIBRARIES = "libraries"
DECKS = "test/bench/amr/decks"
FOLDERS = ("none", "none-native", "host", "sm_90")

Command = Sequence[Union[str, Path]]
Settings = Mapping[str, Union[str, Path]]


def folder_of(build: Path, target: str) -> Path:
    return build / "test/bench" / target


@dataclass(frozen=True)
class Programs:
    build: Path
    target: str
    gpu: Optional[machine.Gpu]
    # The words before each command.
    launcher: Sequence[str] = ()

    def path(self, name: str) -> Path:
        folder = self.build / "bin" if name == "apollo-tune" else folder_of(self.build, self.target)
        if not (folder / name).is_file():
            how = "ninja bench-native" if self.target == "none-native" else "utils/check"
            raise Failure(f"{folder / name} is missing; `{how}` builds it")
        return folder / name

    def describe(self) -> dict[str, str]:
        device = "none"
        if self.gpu:
            device = f"{self.gpu.name}, driver {self.gpu.driver}"
        elif self.target == "host":
            device = "LLVM's x86-64 offload device, whose times say nothing about a GPU"
        return {"Host": machine.describe_cpu(),
                "Device": device,
                "Compiler": (folder_of(self.build, self.target) / "flags").read_text().strip(),
                "Settings": machine.openmp_settings() or "OpenMP's defaults"}

    def environment(self, settings: Settings) -> dict[str, str]:
        variables = {name: value for name, value in os.environ.items()
                     if not name.startswith("APOLLO_")}
        if self.gpu:
            variables["OMP_TARGET_OFFLOAD"] = "mandatory"
        if (ROOT / PACKED_LIBRARIES).is_dir():
            folders = [str(ROOT / PACKED_LIBRARIES), variables.get("LD_LIBRARY_PATH", "")]
            variables["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
        return {**variables, **{name: str(value) for name, value in settings.items()}}

    def run(self, command: Command, settings: Settings = {}) -> str:
        """Returns the standard output.

        A warning of the runtime is a failure, since the run then did not do as it was
        told: it may have ignored a model or a variant, and tuned instead.
        """
        words = [*self.launcher, str(self.path(str(command[0]))), *map(str, command[1:])]
        done = run_process(words, self.environment(settings))
        if done.returncode != 0 or "apollo: warning:" in done.stderr:
            shown = shlex.join([*(f"{name}={value}" for name, value in settings.items()), *words])
            what = f"ended with status {done.returncode}" if done.returncode else "warned"
            raise Failure(f"`{shown}` {what}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout


def parse_json(text: str, source: object) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise Failure(f"{source} gave no valid JSON: {error}") from error


def choose_programs(build: Path, target: Optional[str]) -> Programs:
    """Without a target, those for this machine's GPU, or else those with no offloading."""
    gpu = machine.find_gpu()
    if target is None:
        target = "none"
        if gpu and (folder_of(build, gpu.target) / "flags").is_file():
            target = gpu.target
        elif gpu:
            note(f"No programs were built for the {gpu.name} ({gpu.target}); using the host alone.")
    if not (folder_of(build, target) / "flags").is_file():
        raise Failure(f"{build} has no benchmarks for {target}; `utils/check` builds them")
    if not target.startswith("sm_"):
        return Programs(build, target, None)
    if gpu is None or gpu.target != target:
        raise Failure(f"nvidia-smi shows no {target} GPU on this machine")
    return Programs(build, target, gpu)
