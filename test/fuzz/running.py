"""Runs compilers, and what they built on a device that counts its launches."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
COMPILE_SECONDS, RUN_SECONDS = 900, 120


class GeneratorFault(Exception):
    """The build without Apollo failed, so Apollo is not to blame."""


def execute(command, seconds, environment=None, folder=None):
    try:
        return subprocess.run([str(word) for word in command], capture_output=True, text=True,
                              errors="replace", timeout=seconds, env=environment, cwd=folder,
                              check=False)
    except subprocess.TimeoutExpired as expired:
        return subprocess.CompletedProcess(
            command, 124, (expired.stdout or b"").decode(), f"error: not done in {seconds} s")


def execute_with_profile(command, seconds, environment, folder=None):
    """The result also has the profile's `loops`."""
    with tempfile.TemporaryDirectory() as profiles:
        result = execute(command, seconds, environment | {"APOLLO_PROFILE": profiles}, folder)
        result.loops = [loop for path in Path(profiles).glob("*.json")
                        for loop in json.loads(path.read_text())["loops"]]
    return result


def checked(command, environment=None, folder=None):
    result = execute(command, COMPILE_SECONDS, environment, folder)
    if result.returncode != 0:
        raise GeneratorFault(f"without Apollo, {command[0]} failed with status "
                             f"{result.returncode}:\n{result.stderr[:4000]}")
    return result


def device_environment(options, device):
    """The variables that put a program on the strict device or the emulated GPU."""
    library = options.build.resolve() / ("lib/libapollo-check.so" if device == "strict"
                                         else "test/emulated_gpu")
    for path in (options.compiler, library):
        if not os.path.exists(path):
            sys.exit(f"{path} does not exist: name a finished build with --build")
    if device != "strict":
        return {"LD_LIBRARY_PATH": str(library)}
    # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
    resources = Path(checked([options.clang, "-print-resource-dir"]).stdout.strip())
    return {"LD_PRELOAD": str(library), "LD_LIBRARY_PATH": str(resources.parent.parent)}


def environment_with(threads):
    """The caller's environment, without its settings for Apollo and OpenMP."""
    inherited = {name: value for name, value in os.environ.items()
                 if not name.startswith(("APOLLO_", "OMP_"))}
    # No thread spins while other jobs compile.
    return inherited | {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}


def around_crashes(numbers, run, count_finished):
    """Yields (numbers, result) for each run that ended well, and for each number that crashed."""
    if not numbers:
        return
    result = run(numbers)
    done = count_finished(result)
    if result.returncode == 0 or done == len(numbers):
        yield numbers, result
        return
    yield numbers[done:done + 1], result
    # The crash took the launch counts of those before it.
    yield from around_crashes(numbers[:done], run, count_finished)
    yield from around_crashes(numbers[done + 1:], run, count_finished)
