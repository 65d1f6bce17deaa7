"""The compiled GPU kernels of the loop suite, against the hand-written ones, and of the mesh.

It reads the rewritten sources and the PTX that the build keeps, so it needs no GPU.
"""

import re
from pathlib import Path
from typing import Any, Iterator, NamedTuple

from .errors import Failure
from .output import Result
from .ptx import Cost, assemble, costs_of
from .session import Session
from .tools import tool

TARGET = "sm_90"
MARGIN = 0.10
POLICIES = {"gpu_parallel_exec": "apollo-gpu", "auto_exec": "apollo"}


class Emitted(NamedTuple):
    form: str
    function: str
    location: str
    cost: Cost


def read_costs(build: Path, folder: str, program: str) -> dict[str, Cost]:
    file = build / "test/bench" / folder / f"{program}.nvptx64-nvidia-cuda.{TARGET}.s"
    if not file.is_file():
        raise Failure(f"{file} is missing; `utils/check` builds it where it finds CUDA 12")
    return costs_of(file.read_text(), assemble(tool(build, "ptxas"), file, TARGET))


def emitted_kernels(build: Path, folder: str, costs: dict[str, Cost]) -> Iterator[Emitted]:
    """A kernel's name holds the key of its plan, and the name of the plan's function."""
    for source in sorted((build / "test/bench" / folder).glob("*.apollo.cpp")):
        for plan in source.read_text().split("\n// forall<")[1:]:
            head = re.match(r'(\w+)> at "(.*?)", in "(.*)"\n.*Key<(\w+)>', plan)
            region = re.search(r"static void (offload_\w+)", plan)
            if not head or not region:
                continue
            key = f"KeyILm{int(head[4], 16)}E"
            found = [cost for name, cost in costs.items() if key in name and region[1] in name]
            if len(found) != 1:
                raise Failure(f"the PTX is not that of {source}; build again")
            yield Emitted(POLICIES[head[1]], head[3].rpartition("::")[2], Path(head[2]).name,
                          found[0])


def suite_kernels(build: Path) -> dict[str, dict[str, Any]]:
    costs = read_costs(build, "suite", "apollo-suite")
    kernels: dict[str, dict[str, Any]] = {}
    for kernel in emitted_kernels(build, "suite", costs):
        mangled = f"9all_teams{len(kernel.function)}{kernel.function}E"
        by_hand, = (cost for name, cost in costs.items() if mangled in name)
        forms = kernels.setdefault(kernel.function, {"target": by_hand._asdict()})
        forms[kernel.form] = kernel.cost._asdict()
    return kernels


def excesses(emitted: Cost, by_hand: Cost) -> list[str]:
    """What misses the claim."""
    holds = {"registers": emitted.registers <= (1 + MARGIN) * by_hand.registers,
             "instructions": emitted.instructions <= (1 + MARGIN) * by_hand.instructions,
             "stack": emitted.stack <= by_hand.stack,
             "spills": emitted.spills <= by_hand.spills,
             "mode": emitted.mode == "SPMD"}
    return [name for name, is_held in holds.items() if not is_held]


def measure_device_code(session: Session) -> Result:
    build = session.programs.build
    mesh = emitted_kernels(build, "amr", read_costs(build, "amr", "apollo-amr"))
    result, save = session.start_result(
        "ptx", "ptx", kernels=suite_kernels(build),
        mesh={f"{kernel.function}, {kernel.location}": kernel.cost._asdict() for kernel in mesh})
    save()
    return result
