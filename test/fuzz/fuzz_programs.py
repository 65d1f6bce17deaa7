#!/usr/bin/env python3
"""Compare random programs of several files and libraries with plain Clang's builds of them.

A program is fixed by its seed and --without:

  fuzz_programs.py --build build --count 2000 --min-tuned 40 --min-offloaded 25
  fuzz_programs.py --build build --first 4711 --count 1     judge one program alone
  fuzz_programs.py --build build --raja /opt/raja           use RAJA, and not its stand-in
  fuzz_programs.py --build build --emit 4711                write it and its build commands
  fuzz_programs.py --validate                               check the generator itself
"""

import itertools
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from arguments import common_parser, parse, positive
from programs.batch import judge_batch
from programs.commands import compile_harness
from programs.constructs import CATALOGUE, GROUPS
from programs.emit import emit
from programs.layout import SEEDS_PER_LAYOUT
from running import GeneratorFault, checked, device_environment
from summary import percent, print_shares


def parse_options():
    parser = common_parser(__doc__, CATALOGUE)
    add = parser.add_argument
    add("--first", type=int, default=0, metavar="SEED")
    add("--count", type=positive, default=SEEDS_PER_LAYOUT)
    add("--stride", type=positive, default=1, metavar="N",
        help="take every Nth seed, which tries more flags and libraries at a higher cost")
    add("--min-tuned", type=float, default=0, metavar="PERCENT")
    add("--raja", type=Path, metavar="FOLDER", help="where RAJA is installed")
    add("--emit", type=int, metavar="SEED", help="write one program to the folder program-SEED")
    add("--validate", action="store_true", help="put sanitizers in Apollo's place")
    options = parse(parser)
    if options.without >= GROUPS["spellings"].keys():
        parser.error("--without leaves no way to write a loop")
    if "avx2" not in Path("/proc/cpuinfo").read_text().split():
        options.without |= {"avx2", "march-native"}
    return options


def judge_all(options):
    """Prints each fault as soon as its batch is done."""
    seeds = range(options.first, options.first + options.count * options.stride, options.stride)
    batches = [list(batch) for _, batch
               in itertools.groupby(seeds, lambda seed: seed // SEEDS_PER_LAYOUT)]
    verdicts = []
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(options.jobs) as pool:
        harness = Path(folder) / "harness.o"
        checked(compile_harness(options, harness))
        for judged in pool.map(partial(judge_batch, options, harness), batches):
            verdicts += judged
            for verdict in judged:
                for fault in verdict.faults:
                    print(f"FAULT program {verdict.seed}: {fault}", flush=True)
    return verdicts


def main():
    options = parse_options()
    options.device_environment = {} if options.validate else device_environment(options, "strict")
    if options.emit is not None:
        folder = Path(f"program-{options.emit}")
        emit(options, options.emit, folder)
        print(f"{folder}/run builds and runs it")
        return
    verdicts = judge_all(options)
    loops = [loop for verdict in verdicts for loop in verdict.loops]
    faulty = sum(any(loop.is_faulty for loop in verdict.loops) for verdict in verdicts)
    if options.validate:
        print(f"{len(verdicts)} programs, {faulty} with faults under the sanitizers")
        sys.exit(faulty != 0)
    print_shares(loops, GROUPS, "loop", ("faulty", "tuned", "offloaded"))
    tuned, offloaded = percent(loops, "tuned"), percent(loops, "offloaded")
    print(f"\n{len(verdicts)} programs, {faulty} with faults; "
          f"{len(loops)} loops, {tuned:.1f}% tuned, {offloaded:.1f}% offloaded")
    if faulty:
        sys.exit("add --emit SEED to this command to get a program and its build commands")
    if tuned < options.min_tuned:
        sys.exit(f"fewer than {options.min_tuned:g}% of the loops were tuned")
    if offloaded < options.min_offloaded:
        sys.exit(f"fewer than {options.min_offloaded:g}% of the loops were offloaded")


if __name__ == "__main__":
    try:
        main()
    except (GeneratorFault, FileNotFoundError) as fault:
        sys.exit(str(fault))
