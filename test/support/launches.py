"""Runs a command, and lists its profile on standard error in a form that does not vary.

Each loop gets a line, in the order of the source:

    LOCATION FUNCTION SEQ SIMD OMP OFFLOAD CHOICES
    LOCATION FUNCTION as written LAUNCHES
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

KINDS = ("seq", "simd", "omp", "offload")


def line_of(loop):
    start, uses = f"{loop['location']} {loop['function']}", loop["variants"]
    if "as written" in uses:
        return f"{start} as written {uses['as written']['launches']}"
    counts = [sum(use["launches"] for name, use in uses.items() if name.split("-")[0] == kind)
              for kind in KINDS]
    checks = f"; {loop['extent_checks']} extent checks" if loop["extent_checks"] else ""
    choices = "; ".join(loop["choices"]) or "not tuned"
    return f"{start} {' '.join(map(str, counts))} {choices}{checks}"


def place_of(loop):
    file, line, column = loop["location"].rsplit(":", 2)
    return file, int(line), int(column), line_of(loop)


def main():
    with tempfile.TemporaryDirectory() as folder:
        status = subprocess.run(sys.argv[1:], env=os.environ | {"APOLLO_PROFILE": folder},
                                check=False).returncode
        loops = [loop for path in Path(folder).iterdir()
                 for loop in json.loads(path.read_text())["loops"]]
    for loop in sorted(loops, key=place_of):
        print(line_of(loop), file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
