"""Builds the conformance cases and random kernels for sm_90, and writes two archives.

apollo-gpu.tar.xz has them, the benchmarks, their libraries and the script `run`.
apollo-gpu-emulator.tar.xz, unpacked over it, lets `run --emulated` do without a GPU.
"""

import argparse
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import batch
import fuzz
import run_case
from generate import generate
from running import GeneratorFault
from measure import pack
from measure.errors import Failure
from measure.programs import ROOT, folder_of
from measure.tools import tool

TOP = "apollo-gpu"
LARGEST_ARCHIVE = 60e6
KERNELS_IN_FILE = 125


def build_case(options, case, level, folder):
    """Returns what `run` needs to know of it."""
    args = SimpleNamespace(case=case, flags=[], apollo_flags=[], clang=options.clang,
                           compiler=options.build / "bin/apollo-c++")
    program = folder / f"{case.stem}{level}"
    output = run_case.serial_output(args, program)
    run_case.build_for_gpu(args, level, program)
    return {"group": "conformance cases", "program": program, "output": output,
            "launches": run_case.gpu_launches(run_case.expectations(case)), "may_fall_back": False}


def build_random_kernels(options, numbers, level, folder):
    settings = fuzz.parse_options(["--build", str(options.build), "--clang", str(options.clang),
                                   "--device", "emulated-gpu"])
    batch.build_harness(settings, folder / "harness.o")
    file = batch.Batch(settings, folder / "harness.o", level, folder)
    output = file.run_serially([generate(settings.seed, number, settings.without)
                                for number in numbers])
    built = file.build()
    if built.returncode != 0:
        raise Failure(f"the random kernels from {numbers[0]} do not build:\n{built.stderr}")
    program = file.binary.rename(folder / f"kernels_{numbers[0]}{level}")
    Path(f"{file.binary}.emulated.so").rename(f"{program}.emulated.so")
    return {"group": "files of random kernels", "program": program, "output": output,
            "launches": len(numbers), "may_fall_back": True}


def build_checks(options, scratch):
    cases = [case for case in sorted((ROOT / "test/conformance").glob(f"{options.cases}.cpp"))
             if run_case.gpu_launches(run_case.expectations(case))]
    numbers = range(options.kernels)
    jobs = [(build_random_kernels, numbers[first:first + KERNELS_IN_FILE],
             ("-O2", "-O0")[first // KERNELS_IN_FILE % 2])
            for first in numbers[::KERNELS_IN_FILE]]
    jobs += [(build_case, case, level) for case in cases for level in run_case.LEVELS]
    print(f"Building {len(jobs)} programs.", flush=True)

    def build(job):
        function, *arguments = job
        return function(options, *arguments, Path(tempfile.mkdtemp(dir=scratch)))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(build, jobs))


def write_archives(options, scratch):
    for_gpu = pack.contents(options.build, ["sm_90"])
    suite = folder_of(options.build, "sm_90") / "apollo-suite.emulated.so"
    emulator = {"emulator/libcuda.so.1": tool(options.build, "emulated_gpu") / "libcuda.so.1",
                f"build/{suite.relative_to(options.build)}": suite}
    checks = build_checks(options, scratch)
    for check in checks:
        name = f"checks/{check['program'].name}"
        for_gpu[name] = check["program"]
        emulator[f"{name}.emulated.so"] = Path(f"{check['program']}.emulated.so")
        check["program"] = name
    (scratch / "checks.json").write_text(json.dumps(checks, indent=1))
    for_gpu |= {"checks.json": scratch / "checks.json", "run": Path(__file__).with_name("run.py")}

    ending = ".tar" if options.uncompressed else ".tar.xz"
    for name, files in ((TOP, for_gpu), (f"{TOP}-emulator", emulator)):
        archive = options.output / (name + ending)
        pack.write_archive(archive, TOP, files)
        size = archive.stat().st_size
        print(f"{archive}: {size / 1e6:.1f} MB")
        if size >= LARGEST_ARCHIVE and not options.uncompressed:
            raise Failure(f"that is over {LARGEST_ARCHIVE / 1e6:.0f} MB; pack fewer --kernels")


def main():
    parser = argparse.ArgumentParser(prog="utils/pack-gpu", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build", metavar="DIR")
    add("-o", "--output", type=Path, metavar="DIR", help="default: the build folder")
    add("--cases", default="*", metavar="GLOB", help="of test/conformance; default: all")
    add("--kernels", type=int, default=500, metavar="N", help="random ones; default: %(default)s")
    add("--uncompressed", action="store_true")
    options = parser.parse_args()
    options.output = options.output or options.build
    try:
        options.clang = tool(options.build, "clang")
        with tempfile.TemporaryDirectory() as scratch:
            write_archives(options, Path(scratch))
    except (Failure, GeneratorFault, OSError) as error:
        sys.exit(f"pack-gpu: error: {error}")


if __name__ == "__main__":
    main()
