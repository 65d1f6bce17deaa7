"""Check that a program prints under Apollo what it prints as serial loops.

It runs on the strict device, built at -O0 and at -O2. With --emulated-gpu, one
that offloads runs there too. Comment lines in the program add expectations:

  // LAUNCHES: N   at least N device launches; 0 means none at all
  // GPU-LAUNCHES: N   the same for the GPU, if it must refuse some kernels
  // MAX-TO: N     at most N bytes copied to the device; MAX-FROM, back
  // MAX-COPIES: N at most N copies on the GPU; so also MAX-ALLOCATIONS, MAX-WAITS
  // REFUSED: RE   compiling fails with an error in the case that matches RE
  // EVERY-VARIANT run tuned, then with each APOLLO_VARIANT forced; the limits
                   above then apply to the forced offload run
  // ENV: A=b ...  for the runs of --tracked-heap

With --tracked-heap it runs only on the emulated GPU, under APOLLO_RESIDENCY=auto.
A case with Resident arrays must also pass under APOLLO_CHECK=1.
No run may fall back to the host or use the GPU's heap, and no compile may warn.
"""

import argparse
import ctypes
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from emulated_gpu.retarget import retarget

SUPPORT = Path(__file__).resolve().parent
FLAGS = ["-std=c++20", f"-I{SUPPORT}"]
LEVELS = ["-O0", "-O2"]
BYTES_TO_LOAD_IMAGE = 48
VARIANTS = ["", "seq", "simd", "omp", "simd-avx512", "omp-avx2-dynamic-chunk7", "omp-private",
            "offload"]


def execute(command, **options):
    return subprocess.run(command, capture_output=True, text=True, errors="replace",
                          timeout=300, check=False, **options)


def checked(step, command, **options):
    result = execute(command, **options)
    if result.returncode != 0 or "warning:" in result.stderr:
        sys.exit(f"{step}: status {result.returncode}\n{result.stderr}")
    return result


def expectations(case):
    return dict(re.findall(r"^// ([A-Z-]+)(?:: (.*))?$", case.read_text(), re.M))


def gpu_launches(expect):
    """The fewest. Zero if the case has nothing for a GPU."""
    return int(expect.get("GPU-LAUNCHES", expect.get("LAUNCHES", 0)))


def check_traffic(step, stderr, device, launches, limits):
    report = re.search(rf"^{device}: (launches=.*)", stderr, re.M)
    if not report:
        sys.exit(f"{step}: no report from the {device}")
    counts = {name: int(count) for name, count in re.findall(r"([\w-]+)=(\d+)", report[1])}
    if counts["launches"] < launches or (launches == 0 and counts["launches"] > 0):
        sys.exit(f"{step}: {counts['launches']} device launches, expected {launches}")
    for name, limit in limits.items():
        if counts[name] > limit:
            sys.exit(f"{step}: {name}={counts[name]}, and the limit is {limit}")


def serial_output(args, program):
    """Another library's loops are made serial by giving them one thread."""
    flags = [*args.flags, "-fopenmp", f"-Wl,-rpath,{args.libdir}"] if args.flags else []
    checked("reference build", [args.clang, *FLAGS, "-pthread", f"-I{SUPPORT / 'reference'}",
                                args.case, "-o", program, *flags])
    return checked("reference run", [program], env=os.environ | {"OMP_NUM_THREADS": "1"}).stdout


def apollo_command(args, target, program):
    return [args.compiler, f"--apollo-offload={target}", *FLAGS, args.case, "-o", program,
            *args.flags, *args.apollo_flags]


def build_for_gpu(args, level, program):
    checked(f"sm_90 {level} build", [*apollo_command(args, "sm_90", program), level,
                                     "-Wl,--save-temps"], cwd=program.parent)
    retarget(program, program.parent, args.clang)


def run_and_compare(step, program, environment, wanted):
    result = checked(step, [program], env=os.environ | environment)
    for got, serial in zip(result.stdout.split("\n"), wanted.split("\n")):
        if got != serial:
            sys.exit(f"{step}: printed '{got}', but the serial loops '{serial}'")
    if result.stdout != wanted:
        sys.exit(f"{step}: printed more or less than the serial loops")
    return result


def give_up_faults_of_kernel():
    """The programs that start from now on are as those of any user."""
    drop_from_bounding_set, sys_ptrace = 24, 19
    ctypes.CDLL(None).prctl(drop_from_bounding_set, sys_ptrace, 0, 0, 0)


def check_case(args, program):
    expect = expectations(args.case)
    if "REFUSED" in expect:
        result = execute(apollo_command(args, "host", program))
        error = rf"{re.escape(args.case.name)}:\d+:\d+: error: .*({expect['REFUSED']})"
        if result.returncode == 0 or not re.search(error, result.stderr):
            sys.exit(f"expected an error that matches {expect['REFUSED']}\n{result.stderr}")
        return
    if "LAUNCHES" not in expect:
        sys.exit("a case must count its launches")
    limits = {key[4:].lower(): int(limit) for key, limit in expect.items()
              if key.startswith("MAX-")}
    wanted = serial_output(args, program)

    def run_variants(name, variants, environment, *traffic):
        for variant in variants if "EVERY-VARIANT" in expect else [""]:
            step = f"{name} {variant}".strip()
            result = run_and_compare(step, program, environment | {"APOLLO_VARIANT": variant},
                                     wanted)
            if variant == "offload" or "EVERY-VARIANT" not in expect:
                check_traffic(step, result.stderr, *traffic)

    if args.tracked_heap:
        build_for_gpu(args, "-O2", program)
        environment = dict(pair.split("=") for pair in expect.get("ENV", "").split())
        environment |= {"APOLLO_RESIDENCY": "auto", "LD_LIBRARY_PATH": args.emulated_gpu}
        for name in ("tracked", "unprivileged"):
            run_variants(name, ["", "offload"], environment, "emulated-gpu",
                         gpu_launches(expect), limits | {"device-mallocs": 0})
            give_up_faults_of_kernel()
        return

    for level in LEVELS:
        checked(f"{level} build", [*apollo_command(args, "host", program), level])
        run_variants(level, VARIANTS,
                     {"LD_PRELOAD": args.strict_device, "LD_LIBRARY_PATH": args.libdir},
                     "strict-device", int(expect["LAUNCHES"]),
                     {name: limit for name, limit in limits.items() if name in ("to", "from")})
    if "Resident" in args.case.read_text():
        run_and_compare("APOLLO_CHECK", program, {"APOLLO_CHECK": "1"}, wanted)
    if "to" in limits:
        limits["to"] += BYTES_TO_LOAD_IMAGE
    for level in LEVELS if args.emulated_gpu and gpu_launches(expect) else []:
        build_for_gpu(args, level, program)
        run_variants(f"sm_90 {level}", ["", "offload"], {"LD_LIBRARY_PATH": args.emulated_gpu},
                     "emulated-gpu", gpu_launches(expect), limits | {"device-mallocs": 0})


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for option in ("--compiler", "--clang", "--strict-device", "--libdir"):
        parser.add_argument(option, required=True)
    parser.add_argument("--emulated-gpu", metavar="FOLDER", help="holds its libcuda.so.1")
    parser.add_argument("--tracked-heap", action="store_true")
    parser.add_argument("--flags", type=shlex.split, default=[],
                        help="for a library that the case uses")
    parser.add_argument("--apollo-flags", type=shlex.split, default=[],
                        help="for Apollo's builds alone")
    parser.add_argument("case", type=lambda name: Path(name).resolve())
    with tempfile.TemporaryDirectory() as folder:
        check_case(parser.parse_args(), Path(folder) / "case")


if __name__ == "__main__":
    main()
