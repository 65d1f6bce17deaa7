"""Runs an unpacked archive, and checks that it loads nothing but its own libraries and glibc.

usage: pack_test.py BUILD
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

GLIBC = {"ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6"}


def loaded_by_programs(logs, top):
    """Python has its own libraries, so only the programs of the archive count."""
    texts = [log.read_text() for log in logs.iterdir()]
    runs = [text.partition(f"needed by {top}/build/")[2] for text in texts]
    loaded = {Path(name) for run in runs for name in re.findall(r"calling init: (.+)", run)}
    # The x86-64 device loads the program's own image through a temporary file.
    return {path for path in loaded if not path.name.startswith("tmpfile_")}


def main(build, scratch):
    bench = Path(__file__).resolve().parents[2] / "utils/bench"
    archive, top, logs = scratch / "packed.tar", scratch / "apollo-bench", scratch / "logs"
    subprocess.run([sys.executable, bench, "pack", "--build", build, "--programs", "host",
                    "-o", archive], check=True)
    subprocess.run(["tar", "xf", archive], cwd=scratch, check=True)
    logs.mkdir()
    subprocess.run([sys.executable, top / "utils/bench", "tuner", "sod", "--arms", "model",
                    "--quick", "--programs", "host"], cwd=top, check=True,
                   env={**os.environ, "PATH": "", "LD_DEBUG": "files",
                        "LD_DEBUG_OUTPUT": str(logs / "log")})

    loaded = loaded_by_programs(logs, top)
    own = {path for path in loaded if path.parent == top / "libraries"}
    assert {path.name for path in loaded - own} <= GLIBC, loaded - own
    assert {"libapollo", "libomp", "libomptarget", "libLLVM"} <= {
        path.name.partition(".")[0] for path in own}, own


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder).resolve())
