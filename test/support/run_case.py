"""Check that a program prints under Apollo what it prints as serial loops.

It runs on the strict device, built at -O0 and at -O2. Comment lines in the
program add expectations:

  // LAUNCHES: N   at least N device launches; 0 means none at all
  // MAX-TO: N     at most N bytes copied to the device
  // MAX-FROM: N   at most N bytes copied back
  // REFUSED: RE   compiling fails with an error in the case that matches RE
  // EVERY-VARIANT run tuned, then with each APOLLO_VARIANT forced; the limits
                   above then apply to the forced offload run

A case with Resident arrays must also pass under APOLLO_CHECK=1.
With --gpu, a case that offloads must also compile and link for that GPU.
No run may fall back to the host, and no compile may warn.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

SUPPORT = Path(__file__).resolve().parent
FLAGS = ["-std=c++20", f"-I{SUPPORT}"]
VARIANTS = ["", "seq", "simd", "omp", "simd-avx512", "omp-avx2-dynamic-chunk7", "offload"]


def execute(command, **options):
    return subprocess.run(command, capture_output=True, text=True, errors="replace",
                          timeout=300, check=False, **options)


def checked(step, command, **options):
    result = execute(command, **options)
    if result.returncode != 0 or "warning:" in result.stderr:
        sys.exit(f"{step}: status {result.returncode}\n{result.stderr}")
    return result


def check_traffic(step, stderr, expect):
    report = re.search(r"launches=(\d+) to=(\d+) from=(\d+)", stderr)
    if not report:
        sys.exit(f"{step}: no report from the strict device")
    launches, sent, received = map(int, report.groups())
    if "LAUNCHES" in expect:
        wanted = int(expect["LAUNCHES"])
        if launches < wanted or (wanted == 0 and launches > 0):
            sys.exit(f"{step}: {launches} device launches, expected {wanted}")
    for key, moved in (("MAX-TO", sent), ("MAX-FROM", received)):
        if key in expect and moved > int(expect[key]):
            sys.exit(f"{step}: moved {moved} bytes, {key} is {expect[key]}")


def reference_flags(args):
    """Another library's loops are made serial by giving them one thread."""
    return [*args.flags, "-fopenmp", f"-Wl,-rpath,{args.libdir}"] if args.flags else []


def check_case(args, program):
    expect = dict(re.findall(r"^// ([A-Z-]+)(?:: (.*))?$", args.case.read_text(), re.M))
    apollo = [args.compiler, "--apollo-offload=host", *FLAGS, args.case, "-o", program,
              *args.flags]
    if "REFUSED" in expect:
        result = execute(apollo)
        error = rf"{re.escape(args.case.name)}:\d+:\d+: error: .*({expect['REFUSED']})"
        if result.returncode == 0 or not re.search(error, result.stderr):
            sys.exit(f"expected an error that matches {expect['REFUSED']}\n{result.stderr}")
        return
    if "LAUNCHES" not in expect:
        sys.exit("a case must count its launches")

    checked("reference build", [args.clang, *FLAGS, "-pthread", f"-I{SUPPORT / 'reference'}",
                                args.case, "-o", program, *reference_flags(args)])
    wanted = checked("reference run", [program], env=os.environ | {"OMP_NUM_THREADS": "1"}).stdout
    strict = os.environ | {"LD_PRELOAD": args.strict_device, "LD_LIBRARY_PATH": args.libdir}
    for level in ("-O0", "-O2"):
        checked(f"{level} build", [*apollo, level])
        for variant in VARIANTS if "EVERY-VARIANT" in expect else [""]:
            step = f"{level} {variant}".strip()
            result = checked(step, [program], env=strict | {"APOLLO_VARIANT": variant})
            for got, serial in zip(result.stdout.split("\n"), wanted.split("\n")):
                if got != serial:
                    sys.exit(f"{step}: printed '{got}', but the serial loops '{serial}'")
            if result.stdout != wanted:
                sys.exit(f"{step}: printed more or less than the serial loops")
            if variant == "offload" or "EVERY-VARIANT" not in expect:
                check_traffic(step, result.stderr, expect)
    if "Resident" in args.case.read_text():
        result = checked("APOLLO_CHECK", [program], env=os.environ | {"APOLLO_CHECK": "1"})
        if result.stdout != wanted:
            sys.exit(f"APOLLO_CHECK: printed otherwise than the serial loops\n{result.stdout}")
    if args.gpu and expect["LAUNCHES"] != "0":
        checked(f"{args.gpu} build", [*apollo, f"--apollo-offload={args.gpu}", "-O2"])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for option in ("--compiler", "--clang", "--strict-device", "--libdir"):
        parser.add_argument(option, required=True)
    parser.add_argument("--gpu", metavar="ARCH")
    parser.add_argument("--flags", type=shlex.split, default=[],
                        help="for a library that the case uses")
    parser.add_argument("case", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        check_case(parser.parse_args(), Path(folder) / "case")


if __name__ == "__main__":
    main()
