"""Runs one made-up operation on two ranks whose environments differ.

usage: environment_test.py PROGRAM LAUNCHER...
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, *LAUNCHER = sys.argv[1:]


def run(first, second):
    """Returns the choice, and what went to stderr."""
    command = [PROGRAM, "--gtest_also_run_disabled_tests", "--gtest_filter=*PrintsItsChoice"]
    job = subprocess.run(
        [*LAUNCHER, "1", "env", *first, *command, ":", LAUNCHER[-1], "1", "env", *second, *command],
        capture_output=True, text=True, timeout=120)
    if job.returncode != 0:
        raise AssertionError(job.stdout + job.stderr)
    return job.stdout.split("choice: ")[1].splitlines()[0], job.stderr


class Environment(unittest.TestCase):
    def test_rank_0_alone_keeps_history_and_reports(self):
        with tempfile.TemporaryDirectory() as folder:
            own, other = Path(folder, "own"), Path(folder, "other")
            choice, report = run([f"APOLLO_DIR={own}", "APOLLO_REPORT=1"],
                                 [f"APOLLO_DIR={other}", "APOLLO_REPORT=1", "APOLLO_MODE=off"])
            self.assertEqual(choice, "found b")
            self.assertRegex(report, r"\Aapollo: MPI operations\n"
                             r"  halo made up, 2 ranks: b; 200 calls, \d+ in searches\n\Z")
            self.assertFalse(other.exists())
            [path] = own.glob("history-*.json")
            history = json.loads(path.read_text())
            self.assertRegex(history["subjects"][0]["version"], r"MPI.+\|ranks=2\|per-node=2$")
            self.assertEqual(history["subjects"][0]["records"][0]["winner"], "b")

            self.assertEqual(run([f"APOLLO_DIR={own}"], ["APOLLO_MPI=halo=c"]), ("given b", ""))
            self.assertEqual(run([f"APOLLO_DIR={own}", "APOLLO_MODE=model"], []), ("given b", ""))
            self.assertEqual(run(["APOLLO_MODE=model"], [f"APOLLO_DIR={own}"]), ("given a", ""))
            self.assertEqual(run([f"APOLLO_DIR={own}", "APOLLO_MODE=off"], []), ("given a", ""))

    def test_forcing(self):
        self.assertEqual(run(["APOLLO_MPI=halo=c"], ["APOLLO_MPI=halo=a"]), ("given c", ""))
        self.assertEqual(run(["APOLLO_MPI=halo=z"], ["APOLLO_MPI=halo=z"]), (
            "found b", "apollo: warning: ignoring halo in APOLLO_MPI: "
            "there is no implementation z; expected one of a, b, c\n"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
