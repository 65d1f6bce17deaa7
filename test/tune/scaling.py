#!/usr/bin/env python3
"""Times `apollo-tune train` on N synthetic samples and on ten times as many."""

import argparse
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

GENERATOR = pathlib.Path(__file__).parent / "Inputs" / "synthetic.py"


def train(program, folder):
    """Wall seconds, processor seconds and peak megabytes, with the compiler's."""
    start = time.perf_counter()
    with subprocess.Popen([program, "train", folder, "-o", folder / "model"],
                          stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit("training failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of apollo-tune")
    parser.add_argument("--samples", type=int, default=100_000, metavar="N")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()

    sizes = options.samples, 10 * options.samples
    with tempfile.TemporaryDirectory() as scratch:
        folders = [pathlib.Path(scratch, str(size)) for size in sizes]
        for size, folder in zip(sizes, folders):
            subprocess.run([sys.executable, GENERATOR, "record", folder, f"--samples={size}"],
                           check=True)
        rounds = [[train(options.program, folder) for folder in folders]
                  for _ in range(options.rounds)]

    for size, results in zip(sizes, zip(*rounds)):
        wall, processor, peak = zip(*results)
        print(f"{size:>10,} samples: {statistics.median(wall):.2f} s, "
              f"{statistics.median(processor):.2f} s of processor time, {max(peak):.0f} MB")
    ratios = [large[0] / small[0] for small, large in rounds]
    print(f"ten times the samples: {statistics.median(ratios):.1f} times as long "
          f"({min(ratios):.1f} to {max(ratios):.1f} in {len(ratios)} rounds)")


if __name__ == "__main__":
    main()
