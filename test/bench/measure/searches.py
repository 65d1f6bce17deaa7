"""The three searches of apollo-tune on the NetPIPE example, and their winners measured again."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path
from typing import Any, Mapping, Sequence

from . import machine
from .errors import Failure
from .output import FORMAT, Result, new_result_path, read_json, write_json
from .programs import ROOT, parse_json
from .progress import note
from .rounds import interleave
from .stats import control_of

BRUTE_FORCE = "brute-force"
COMPARE = "compare"
DEFAULTS = "Open MPI's defaults"
MARGIN = 0.05
SHARE_OF_EFFORT = 0.1
# Brute force usually ends well before its budget, which only bounds the wait.
OPTIONS = {BRUTE_FORCE: "--budget 2200",
           "attribute": "--repeats 2 --budget 130",
           "factorial": "--repeats 2 --budget 130"}
STAGES = [*OPTIONS, COMPARE]
QUICK_OPTIONS = "--budget 20"
QUICK_SPACE = ("single_copy == 'cma' && max_send == 32768 && fbox_size == 4096 && "
               "max_inline == 256 && (eager_limit == 4096 || eager_limit == 32768)")
ON_ONE_MACHINE = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                  "OMPI_MCA_oob_tcp_if_include": "lo", "OMPI_MCA_plm": "isolated"}


class Experiment:
    def __init__(self, build: Path, folder: Path, quick: bool) -> None:
        self.tune = build / "bin/apollo-tune"
        self.folder = folder
        self.quick = quick
        self.environment = {**ON_ONE_MACHINE, **os.environ}
        self.path = ROOT / "docs/examples/search/netpipe.json"
        self.example = read_json(self.path)
        folder.mkdir(parents=True, exist_ok=True)
        if quick:
            self.example["constraints"].append(QUICK_SPACE)
            self.path = folder / "quick.specification"
            self.path.write_text(json.dumps(self.example))

    def search(self, method: str) -> Any:
        """Runs nothing that its journal already holds."""
        options = QUICK_OPTIONS if self.quick else OPTIONS[method]
        note(f"{method}:")
        done = subprocess.run(
            [str(self.tune), "search", str(self.path), "--method", method, *options.split(),
             "--journal", f"{method}{'-quick' * self.quick}.journal", "--json", "--top", "20"],
            cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            raise Failure(f"the {method} search ended with status {done.returncode}")
        return {**parse_json(done.stdout, "apollo-tune"), "options": options}

    def seconds(self, command: Sequence[str], settings: Mapping[str, str]) -> float:
        """Of one message. NetPIPE prints its rate with more digits than its time."""
        output = self.folder / self.example["cost"]["file"]
        output.unlink(missing_ok=True)
        done = subprocess.run(command, cwd=self.folder, env={**self.environment, **settings},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise Failure(f"NetPIPE ended with status {done.returncode}:\n{done.stderr[-2000:]}")
        size, megabits, _ = map(float, output.read_text().split())
        return 8 * size / (megabits * 2**20)

    def run(self, stages: Sequence[str], rounds: int) -> Result:
        searches = {method: self.search(method) for method in OPTIONS
                    if method in stages or COMPARE in stages}
        settings = " ".join(f"{name}={value}" for name, value in sorted(self.environment.items())
                            if name.startswith("OMPI_MCA_"))
        times: dict[str, list[float]] = {}
        result = {"format": FORMAT, "kind": "searches", "name": "netpipe", "quick": self.quick,
                  "setup": {"Host": machine.describe_cpu(), "Settings": settings,
                            "Command": " ".join(map(str, self.example["command"]))},
                  "searches": searches, "rounds": times}
        if COMPARE not in stages:
            return result

        winners = {method: found["best"]["environment"] for method, found in searches.items()}
        winners[control_of(BRUTE_FORCE)] = winners[BRUTE_FORCE]
        winners[DEFAULTS] = {name: value for name, value in self.example["environment"].items()
                             if "{" not in value}
        command = searches[BRUTE_FORCE]["best"]["command"]
        arms = {name: partial(self.seconds, command, tuned) for name, tuned in winners.items()}
        path = new_result_path(self.folder, "netpipe")
        for outcomes in interleave("winners", arms, rounds):
            for name in arms:
                times.setdefault(name, []).append(outcomes[name])
            write_json(path, result)
        return result
