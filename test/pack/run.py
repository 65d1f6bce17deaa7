#!/usr/bin/env python3
"""Runs this folder's tests and benchmarks on the machine's GPU, and writes summary.md."""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUITE = HERE / "build/test/bench/sm_90/apollo-suite"
# With this, libomptarget itself tells of each launch.
TELL_LAUNCHES = {"LIBOMPTARGET_INFO": "16"}
MANDATORY = {"OMP_TARGET_OFFLOAD": "mandatory"}


class Machine:
    def __init__(self, options):
        self.is_emulated = options.emulated
        self.deadline = time.monotonic() + options.seconds
        folders = [HERE / "libraries", *([HERE / "emulator"] if options.emulated else []),
                   os.environ.get("LD_LIBRARY_PATH")]
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith("APOLLO_")}
        self.environment["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, filter(None, folders)))

    def run(self, command, settings, seconds=None):
        """Nothing if the time is up."""
        seconds = seconds or self.deadline - time.monotonic()
        if seconds <= 0:
            return None
        with subprocess.Popen(command, cwd=HERE, env=self.environment | settings, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              start_new_session=True) as process:
            try:
                printed = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return None
        return subprocess.CompletedProcess(command, process.returncode, *printed)

    def describe(self):
        if self.is_emulated:
            return "The emulated GPU, which gives results but no times."
        try:
            found = self.run(["nvidia-smi", "--query-gpu=name,driver_version",
                              "--format=csv,noheader"], {})
        except OSError:
            found = None
        return found.stdout.strip() if found else "A machine on which nvidia-smi does not run."


def fault_of(result, output=None, launches=1, may_fall_back=False):
    """Nothing if it passed."""
    if result is None:
        return "the time was up"
    said = [line for line in result.stderr.splitlines() if " info: " not in line]
    # A few random kernels find no extent, which is no fault of the GPU's.
    complaints = [line for line in said if "error" in line.lower() or
                  ("warning" in line and not may_fall_back)]
    if result.returncode != 0 or complaints:
        return f"status {result.returncode}: {(complaints or said or [''])[0]}"
    if output is not None and result.stdout != output:
        wrong = [line for line in result.stdout.splitlines() if line not in output.splitlines()]
        return f"wrong result: {(wrong or ['lines are missing'])[0]}"
    seen = result.stderr.count(" info: Launching kernel")
    return f"{seen} launches on the GPU, not {launches}" if seen < launches else None


def run_checks(machine):
    """Returns the group, the name and the fault of each."""
    def run(check):
        settings = {"APOLLO_VARIANT": "offload", **TELL_LAUNCHES,
                    **({} if check["may_fall_back"] else MANDATORY)}
        fault = fault_of(machine.run([HERE / check["program"]], settings), check["output"],
                         check["launches"], check["may_fall_back"])
        return check["group"], check["program"], fault

    with ThreadPoolExecutor(min(4, os.cpu_count())) as pool:
        verdicts = list(pool.map(run, json.loads((HERE / "checks.json").read_text())))
    # The other forms need generic mode or CUDA's runtime, which are not emulated.
    forms = ["--forms=target,apollo-gpu,apollo"] if machine.is_emulated else []
    suite = machine.run([SUITE, "check", *forms],
                        {"APOLLO_VARIANT": "offload", **TELL_LAUNCHES, **MANDATORY})
    return [*verdicts, ("loop suite", SUITE.name, fault_of(suite))]


def run_benchmarks(machine):
    """Returns the tables, and the fault if there was one."""
    if machine.is_emulated:
        return "Not timed.", None
    bench = [sys.executable, HERE / "utils/bench"]
    results = HERE / f"results/{time.strftime('%Y%m%d-%H%M%S')}"
    timed = machine.run([*bench, "kernels", "--programs=sm_90", "--forms=apollo-gpu",
                         "--sizes=10000,10000000", "--once", "-o", results], {})
    if timed is not None:
        return timed.stdout, fault_of(timed, launches=0)
    so_far = machine.run([*bench, "show", results], {}, seconds=20)
    return "The time was up before the last kernel.\n\n" + (so_far.stdout if so_far else ""), None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--emulated", action="store_true",
                        help="on the emulated GPU, from the second archive")
    parser.add_argument("--seconds", type=float, default=560, help="default: %(default)s")
    options = parser.parse_args()
    if options.emulated and not (HERE / "emulator").is_dir():
        parser.error("unpack apollo-gpu-emulator.tar.xz over this folder first")
    machine = Machine(options)
    lines = ["# Apollo on a GPU", "", machine.describe(), "", "| Checks | Passed | Failed |",
             "|---|---|---|"]
    verdicts = run_checks(machine)
    tables, fault = run_benchmarks(machine)
    if fault:
        verdicts.append(("benchmarks", "utils/bench kernels", fault))
    for group in dict.fromkeys(group for group, _, _ in verdicts):
        passed = [fault is None for own, _, fault in verdicts if own == group]
        lines.append(f"| {group} | {passed.count(True)} | {passed.count(False)} |")
    failures = [f"- {name}: {fault}" for _, name, fault in verdicts if fault]
    lines += ["", *failures, "", "# Benchmarks", "", tables, "",
              f"{len(verdicts) - len(failures)} passed, {len(failures)} failed"]
    (HERE / "summary.md").write_text("\n".join(lines) + "\n")
    print(*lines, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
