#!/usr/bin/env python3
"""Compare random kernels, on the strict device or the emulated GPU, with their serial loops.

A kernel is fixed by --seed, --without and its number:

  fuzz.py --build build --count 10000 --min-offloaded 95
  fuzz.py --build build --first 4711 --count 1 --levels 2   judge one kernel again
  fuzz.py --build build --device emulated-gpu --count 2000
  fuzz.py --emit 4711 > kernel.cpp                          write it as a program
  fuzz.py --validate --count 1000                           check the generator itself
"""

import itertools
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from arguments import common_parser, parse, positive
from batch import VARIANTS, build_harness, judge_file
from constructs import CATALOGUE, GROUPS
from generate import generate, stand_alone
from running import GeneratorFault, device_environment
from summary import percent, print_shares


def parse_options(words=None):
    parser = common_parser(__doc__, CATALOGUE)
    add = parser.add_argument
    add("--seed", type=int, default=1)
    add("--first", type=int, default=0, help="the number of the first kernel")
    add("--count", type=positive, default=200)
    add("--device", choices=VARIANTS, default="strict")
    add("--emit", type=int, metavar="NUMBER", help="print one kernel as a stand-alone program")
    add("--validate", action="store_true", help="run only the serial loops, under sanitizers")
    add("--per-file", type=positive, default=500, metavar="KERNELS")
    add("--levels", default="0,2,0,1,0,0,3,0", metavar="LEVEL,...",
        help="the -O levels that files take in turn (default: %(default)s)")
    return parse(parser, words)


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
    options.device_environment = device_environment(options, options.device)
    verdicts = judge_all(options)
    print_shares(verdicts, GROUPS, "kernel")
    faulty, share = sum(verdict.is_faulty for verdict in verdicts), percent(verdicts, "offloaded")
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
