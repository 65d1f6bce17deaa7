#!/usr/bin/env python3
"""Compare random kernels, on the strict device or the emulated GPU, with their serial loops.

A kernel is fixed by --seed, --without and its number:

  fuzz.py --build build --count 10000 --min-offloaded 95
  fuzz.py --build build --first 4711 --count 1 --levels 2   judge one kernel again
  fuzz.py --build build --device emulated-gpu --count 2000
  fuzz.py --emit 4711 > kernel.cpp                          write it as a program
  fuzz.py --validate --count 1000                           check the generator itself
"""

import argparse
import itertools
import os
import sys
import tempfile
import textwrap
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from batch import VARIANTS, GeneratorFault, build_harness, checked, judge_file
from constructs import GROUPS, expand
from generate import generate, stand_alone
from summary import percent_offloaded, print_shares

REFERENCE = Path(__file__).resolve().parent.parent / "support" / "reference"


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def left_out(text):
    try:
        return expand(filter(None, text.split(",")))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def parse_options(words=None):
    catalogue = "\n".join(
        textwrap.fill(f"{group}: {' '.join(names)}", 96, initial_indent="  ",
                      subsequent_indent="      ", break_on_hyphens=False)
        for group, names in GROUPS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"constructs:\n{catalogue}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--seed", type=int, default=1)
    add("--first", type=int, default=0, help="the number of the first kernel")
    add("--count", type=positive, default=200)
    add("--without", type=left_out, default=frozenset(), metavar="CONSTRUCT,...",
        help="constructs or groups to leave out")
    add("--min-offloaded", type=float, default=0, metavar="PERCENT")
    add("--device", choices=VARIANTS, default="strict")
    add("--emit", type=int, metavar="NUMBER", help="print one kernel as a stand-alone program")
    add("--validate", action="store_true", help="run only the serial loops, under sanitizers")
    add("--jobs", type=positive, default=os.cpu_count())
    add("--per-file", type=positive, default=500, metavar="KERNELS")
    add("--levels", default="0,2,0,1,0,0,3,0", metavar="LEVEL,...",
        help="the -O levels that files take in turn (default: %(default)s)")
    add("--build", type=Path, default=Path("build"), metavar="FOLDER",
        help="holds bin/apollo-c++ and the devices")
    add("--clang", default="clang++-19")
    add("--reference", type=Path, default=REFERENCE, metavar="FOLDER",
        help="holds the serial apollo/apollo.hpp")
    options = parser.parse_args(words)
    options.compiler = options.build.resolve() / "bin" / "apollo-c++"
    return options


def find_tools(options):
    device = options.build.resolve() / ("lib/libapollo-check.so" if options.device == "strict"
                                        else "test/emulated_gpu")
    for path in (options.compiler, device):
        if not os.path.exists(path):
            sys.exit(f"{path} does not exist: name a finished build with --build")
    options.device_environment = {"LD_LIBRARY_PATH": str(device)}
    if options.device == "strict":
        # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
        resources = Path(checked([options.clang, "-print-resource-dir"]).stdout.strip())
        options.device_environment = {"LD_PRELOAD": str(device),
                                      "LD_LIBRARY_PATH": str(resources.parent.parent)}


def judge_all(options):
    """Prints each fault as soon as its file is done."""
    numbers = range(options.first, options.first + options.count)
    files = [numbers[start:start + options.per_file]
             for start in range(0, options.count, options.per_file)]
    levels = itertools.cycle(f"-O{level}" for level in options.levels.split(","))
    verdicts = []
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(options.jobs) as pool:
        harness = Path(folder) / "harness.o"
        build_harness(options, harness)
        for judged in pool.map(partial(judge_file, options, harness), files, levels):
            verdicts += judged
            for verdict in judged:
                for fault in verdict.faults:
                    print(f"FAULT kernel {verdict.number}: {fault}", flush=True)
    return verdicts


def main():
    options = parse_options()
    if options.emit is not None:
        print(stand_alone(generate(options.seed, options.emit, options.without)), end="")
        return
    if options.validate:
        print(f"{len(judge_all(options))} kernels are clean under the sanitizers")
        return
    find_tools(options)
    verdicts = judge_all(options)
    print_shares(verdicts)
    faulty, share = sum(bool(verdict.faults) for verdict in verdicts), percent_offloaded(verdicts)
    print(f"\n{len(verdicts)} kernels, {faulty} with faults, {share:.1f}% offloaded")
    if faulty:
        sys.exit("add --emit NUMBER to this command to get a kernel as a program of its own")
    if share < options.min_offloaded:
        sys.exit(f"fewer than {options.min_offloaded:g}% of the kernels were offloaded")


if __name__ == "__main__":
    try:
        main()
    except (GeneratorFault, FileNotFoundError) as fault:
        sys.exit(str(fault))
