"""Holds apollo-amr-mpi, on several ranks, against the serial loops without MPI."""

import argparse
import csv
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# Small patches and many steps, so that the edges of levels come to lie on those of slabs.
SMALL = ["cells=16", "height=1", "smallest_patch=4", "tag_buffer=1", "max_steps=150",
         "tolerance=100"]

# On the device: tags, reducers, the final state, and the rims of a slab of only 8 rows.
MOST_BYTES_A_CELL_UPDATE = 40


class Run(NamedTuple):
    checks: dict[str, float]
    picture: bytes
    errors: str


def call(command: list[str], settings: dict[str, str]) -> subprocess.CompletedProcess[str]:
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("APOLLO_")}
    return subprocess.run(command, env={**inherited, "OMP_NUM_THREADS": "2", **settings},
                          stdin=subprocess.DEVNULL, capture_output=True, text=True)


def run(command: list[str], settings: dict[str, str]) -> Run:
    picture = Path("picture.ppm")
    picture.unlink(missing_ok=True)
    done = call([*command, f"output={picture}"], settings)
    if done.returncode != 0 or "warning:" in done.stderr:
        sys.exit(f"{command} {settings}: status {done.returncode}\n{done.stderr}")
    return Run(json.loads(done.stdout.splitlines()[-1])["checks"], picture.read_bytes(),
               done.stderr)


def expect(holds: bool, fact: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {fact}")
    print(fact)


def expect_same(name: str, got: Run, serial: Run, ranks: int) -> None:
    """Slabs cut patches, so more ranks make more launches."""
    wrong = {key: (got.checks[key], value) for key, value in serial.checks.items()
             if not math.isclose(got.checks[key], value, rel_tol=1e-9)
             and (key != "launches" or ranks == 1)}
    expect(not wrong and got.picture == serial.picture,
           f"{name} on {ranks}: the same picture; differences: {wrong or None}")


def check_folder(folder: Path, got: Run, tune: str) -> None:
    """MPI_Finalize has saved what all the ranks found, and no rank anything more."""
    (samples,) = folder.glob("samples-*.csv")
    (history,) = folder.glob("history-*.json")
    with samples.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    share = sum(int(row["launches"]) for row in rows) / got.checks["launches"]
    expect(0.6 < share <= 1, f"one file of samples stands for {share:.0%} of all ranks' launches")
    subjects = {subject["id"] for subject in json.loads(history.read_text())["subjects"]}
    kernels = {row["kernel"] for row in rows}
    expect(kernels < subjects, f"one history has {len(kernels)} kernels, and {subjects - kernels}")
    trained = call([tune, "train", str(folder), "-o", "model"], {})
    expect(trained.returncode == 0, f"apollo-tune trains on the samples {trained.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("serial", "none", "host", "tune", "strict-device", "llvm-libdir", "decks"):
        parser.add_argument(f"--{option}", required=True)
    parser.add_argument("launcher", nargs="+", help="a command that takes the number of ranks")
    args = parser.parse_args()

    def deck(name: str) -> list[str]:
        return [f"{args.decks}/{name}.deck", *SMALL]

    def on(ranks: int, *command: str) -> list[str]:
        return [*args.launcher, str(ranks), *command]

    serial = {name: run([args.serial, *deck(name)], {}) for name in ("sod", "sedov", "noh")}
    for name, ranks, exchange in (("sedov", 1, "tuned"), ("sod", 2, "tuned"), ("sedov", 3, "tuned"),
                                  ("noh", 4, "tuned"), ("sedov", 4, "plain")):
        got = run(on(ranks, args.none, *deck(name), f"exchange={exchange}"), {})
        expect_same(f"{name}, {exchange},", got, serial[name], ranks)

    got = run(on(3, args.none, *deck("noh")), {"APOLLO_DIR": "kept", "APOLLO_REPORT": "1"})
    expect_same("noh, with a folder,", got, serial["noh"], 3)
    expect(re.findall("profile of [^,]*(.*)", got.errors) == [", on rank 0"], "one report")
    check_folder(Path("kept"), got, args.tune)

    brief = [*deck("noh"), "max_steps=12"]
    got = run(on(2, "env", f"LD_PRELOAD={args.strict_device}",
                 f"LD_LIBRARY_PATH={args.llvm_libdir}", args.host, *brief),
              {"APOLLO_VARIANT": "offload"})
    expect_same("noh, offloaded,", got, run([args.serial, *brief], {}), 2)
    counts = re.findall(r"strict-device: launches=(\d+) to=(\d+) from=(\d+)", got.errors)
    launches, sent, fetched = (sum(map(int, column)) for column in zip(*counts))
    expect(launches >= got.checks["launches"],
           f"{launches} device launches for {got.checks['launches']} loops and their halos")
    moved = (sent + fetched) / got.checks["cell_updates"]
    expect(moved <= MOST_BYTES_A_CELL_UPDATE, f"{moved:.1f} bytes moved for each cell update")

    # A run of its own, as so much output cuts the ranks' lines into each other.
    got = run(on(3, args.host, *deck("noh"), "max_steps=1"),
              {"APOLLO_VARIANT": "offload", "LIBOMPTARGET_INFO": "1"})
    devices = sorted(set(re.findall(r"device (\d) info", got.errors)))
    expect(devices == ["0", "1", "2"], f"the ranks used the devices {devices}")

    refused = call(on(3, args.none, *deck("sod"), "height=0.25"), {})
    expect(refused.returncode != 0 and "the 4 rows suffice for 2 ranks, not 3" in refused.stderr,
           "too many ranks are refused")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
