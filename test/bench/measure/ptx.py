"""What each kernel in a file of PTX costs."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from .errors import Failure

# The third byte of a kernel's environment: LLVM's OMPTgtExecModeFlags.
MODES = {1: "generic", 2: "SPMD", 3: "generic-SPMD"}
NAME = r"[\w$]+"


class Cost(NamedTuple):
    """Of a kernel with all that it calls. Stack and spills are bytes a thread."""

    registers: int
    instructions: int
    stack: int
    spills: int
    mode: str


def bodies_of(ptx: str) -> dict[str, str]:
    definition = rf"\.(?:entry|func)\s+(?:\([^)]*\)\s*)?({NAME})[^{{;]*^\{{(.*?)^\}}$"
    return dict(re.findall(definition, re.sub(r"[ \t]*//.*", "", ptx), re.MULTILINE | re.DOTALL))


def count_instructions(body: str) -> int:
    statements = re.sub(rf"^{NAME}:|[{{}}]", "", body, flags=re.MULTILINE).split(";")
    return sum(bool(re.match(r"\s*[@a-z]", statement)) for statement in statements)


def with_callees(name: str, bodies: dict[str, str]) -> list[str]:
    """A function whose address is taken counts as called."""
    reached = [name]
    for caller in reached:
        reached += sorted((bodies.keys() & re.findall(NAME, bodies[caller])) - set(reached))
    return reached


def assemble(ptxas: Path, file: Path, target: str) -> str:
    """Returns ptxas's report. The flags are those with which Clang links at -O2."""
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run([ptxas, "-m64", "-O2", "-c", "-v", "--gpu-name", target, file,
                               "--output-file", Path(scratch, "image.o")],
                              capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Failure(f"{ptxas} failed on {file}:\n{done.stderr[-2000:]}")
    return done.stderr


def costs_of(ptx: str, report: str) -> dict[str, Cost]:
    """By the kernels' names, from ptxas's `report` on this `ptx`."""
    bodies = bodies_of(ptx)
    frames = {name: (int(stack), int(spills)) for name, stack, spills in re.findall(
        rf"properties for ({NAME})\s+(\d+) bytes stack frame, (\d+) bytes spill stores", report)}
    modes = dict(re.findall(rf"({NAME})_kernel_environment\[\d+\] = \{{(\d+)", ptx))
    costs = {}
    for name, registers in re.findall(rf"entry function '({NAME})'.*?Used (\d+) registers", report,
                                      re.DOTALL):
        functions = with_callees(name, bodies)
        costs[name] = Cost(int(registers),
                           sum(count_instructions(bodies[one]) for one in functions),
                           sum(frames[one][0] for one in functions),
                           sum(frames[one][1] for one in functions),
                           MODES[int(modes[name]) >> 16 & 255])
    return costs
