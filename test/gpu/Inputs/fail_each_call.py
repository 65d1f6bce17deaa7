"""Runs a program once for each call that it makes of the driver, with that call failing.

usage: fail_each_call.py PROGRAM WANTED-OUTPUT STATUS...
"""

import os
import re
import subprocess
import sys
from pathlib import Path


def run(program, failure):
    return subprocess.run([program], capture_output=True, text=True, timeout=60, check=False,
                          env=os.environ | {"EMULATED_GPU_FAIL": failure})


def main(program, wanted, *statuses):
    calls = int(re.search(r" calls=(\d+)", run(program, "").stderr)[1])
    fell_back = 0
    for status in statuses:
        for call in range(1, calls + 1):
            failure = f"any={status}@{call}"
            result = run(program, failure)
            warnings = re.findall(r"^apollo: .*", result.stderr, re.M)
            assert result.returncode == 0, (failure, result.stderr)
            assert result.stdout == Path(wanted).read_text(), (failure, result.stdout)
            assert len(warnings) <= 1, (failure, warnings)
            assert all(f"(CUDA error {status})" in text for text in warnings), (failure, warnings)
            # Unless it warns, every launch has run on the GPU.
            assert warnings or "launches=3 " in result.stderr, (failure, result.stderr)
            fell_back += len(warnings)
    assert fell_back > calls / 4, fell_back


if __name__ == "__main__":
    main(*sys.argv[1:])
