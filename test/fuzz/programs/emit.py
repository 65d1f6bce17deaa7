"""Writes one program into a folder, with a script that builds and runs it."""

import shlex

from .commands import compile_harness, toolchains
from .generate import generate
from .runs import PHASES, runs_for
from .sources import Sources


def line(words, variables=()):
    return shlex.join(map(str, [*(["env"] if variables else []),
                                *(f"{name}={variables[name]}" for name in variables), *words]))


def script(options, program, sources):
    plain, tested = toolchains(options)
    lines = ["#!/bin/sh", "# Shows how each run differs from plain Clang's. Of the kinds of match",
             "# in docs/internals/testing.md, the results must have these:"]
    for step in program.steps:
        lines += [f"#   {step.label} {name}: {expectation.match.name.lower()}"
                  for name, expectation in step.records.items()]
    lines += ["set -e", 'cd "$(dirname "$0")"', f"mkdir -p {plain.name} {tested.name}",
              line(compile_harness(options, "harness.o"))]
    for toolchain in (plain, tested):
        lines += ["", *(line(toolchain.compile(file)) for file in sources.files),
                  *map(line, toolchain.link(sources, "harness.o"))]
    lines += ["", "set +e", "export OMP_WAIT_POLICY=passive"]
    for run in runs_for(program.layout):
        threads = {"OMP_NUM_THREADS": run.threads}
        variables = threads | run.settings | ({} if run.is_on_host else options.device_environment)
        lines += ["", line(["echo", f"== {run.name}"]),
                  f"{line([plain.executable, PHASES], threads)} >expected",
                  f"{line([tested.executable, run.rounds], variables)} | diff expected -"]
    return "\n".join(lines) + "\n"


def emit(options, seed, folder):
    program, = generate([seed], options.without)
    sources = Sources([program])
    sources.write(folder)
    (folder / "run").write_text(script(options, program, sources))
    (folder / "run").chmod(0o755)
