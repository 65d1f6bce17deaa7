"""Holds apollo-amr, in every variant, against the same source as serial loops."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from typing import NamedTuple

SMALL = ["cells=32", "max_steps=30"]

# Only tags, reducers and the final state need move. A cell's state has 32 bytes.
MOST_BYTES_A_CELL_UPDATE = 8


class Run(NamedTuple):
    checks: dict[str, float]
    device_launches: int
    bytes_moved: int


def run(program: str, arguments: list[str], settings: dict[str, str]) -> Run:
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("APOLLO_")}
    # Tests share their cores, so idle threads must not spin.
    environment = {**inherited, "KMP_BLOCKTIME": "0", "OMP_NUM_THREADS": "2", **settings}
    done = subprocess.run([program, *arguments], env=environment, capture_output=True, text=True)
    if done.returncode != 0 or "warning:" in done.stderr:
        sys.exit(f"{program} {settings}: status {done.returncode}\n{done.stderr}")
    counts = re.search(r"strict-device: launches=(\d+) to=(\d+) from=(\d+)", done.stderr)
    launches, sent, fetched = map(int, counts.groups()) if counts else (0, 0, 0)
    return Run(json.loads(done.stdout.splitlines()[-1])["checks"], launches, sent + fetched)


def expect(holds: bool, fact: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {fact}")
    print(fact)


def expect_same(name: str, got: Run, serial: Run) -> None:
    wrong = {key: (got.checks[key], value) for key, value in serial.checks.items()
             if not math.isclose(got.checks[key], value, rel_tol=1e-9)}
    expect(not wrong, f"{name}: differences from the serial loops: {wrong or None}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("serial", "none", "host", "strict-device", "llvm-libdir", "deck"):
        parser.add_argument(f"--{option}", required=True)
    args = parser.parse_args()
    small = [args.deck, *SMALL]
    # libomptarget reaches an OMPT tool only if it can dlopen the bare libomp.so.
    strict = {"LD_PRELOAD": args.strict_device, "LD_LIBRARY_PATH": args.llvm_libdir}

    serial = run(args.serial, small, {})
    expect_same("tuned", run(args.none, small, {}), serial)
    for variant in ("seq", "simd", "omp"):
        expect_same(variant, run(args.none, small, {"APOLLO_VARIANT": variant}), serial)

    expect_same("tuned with a device", run(args.host, small, strict), serial)

    # Whether the tuner tries the device depends on times, but a recording always takes turns.
    with tempfile.TemporaryDirectory() as folder:
        mixed = run(args.host, small, {**strict, "APOLLO_MODE": "record", "APOLLO_DIR": folder})
    expect_same("on both sides in turn", mixed, serial)
    expect(0 < mixed.device_launches < serial.checks["launches"],
           f"{mixed.device_launches} of those launches were on the device")

    offloaded = run(args.host, small, {**strict, "APOLLO_VARIANT": "offload"})
    expect_same("offload", offloaded, serial)
    expect(offloaded.device_launches == serial.checks["launches"],
           f"{offloaded.device_launches} device launches for {serial.checks['launches']} loops")
    moved = offloaded.bytes_moved / serial.checks["cell_updates"]
    expect(moved <= MOST_BYTES_A_CELL_UPDATE, f"{moved:.1f} bytes moved for each cell update")


if __name__ == "__main__":
    main()
