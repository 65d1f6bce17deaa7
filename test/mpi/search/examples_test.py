"""Usage: examples_test.py APOLLO-TUNE BROADCAST. Runs the examples on parts of their spaces."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TUNE, BROADCAST = sys.argv[1:]
EXAMPLES = Path(__file__).resolve().parents[3] / "docs/examples/search"


class Examples(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def search(self, specification, runs, status=0):
        (self.folder / "s.json").write_text(json.dumps(specification))
        done = subprocess.run(
            [TUNE, "search", "s.json", "--method", "brute-force", "--budget", str(runs), "--json"],
            cwd=self.folder, stdout=subprocess.PIPE, check=False)
        self.assertEqual(done.returncode, status)
        return json.loads(done.stdout)

    def check_example(self, example, part, combinations):
        example["constraints"].append(part)
        result = self.search({**example, "timeout": 100}, combinations)
        self.assertEqual(result["failures"], [])
        self.assertEqual(result["combinations"], combinations)
        self.assertEqual([entry["cost"] > 0 for entry in result["ranking"]], [True] * combinations)

        # Open MPI ignores a misspelt variable without a word.
        settings = result["best"]["environment"]
        known = subprocess.check_output(["ompi_info", "--all", "--parsable"], text=True,
                                        env={**os.environ, **settings})
        for name in settings:
            self.assertTrue(f":{name.removeprefix('OMPI_MCA_')}:source:environment" in known, name)

    def test_netpipe(self):
        self.check_example(json.loads((EXAMPLES / "netpipe.json").read_text()),
                           "eager_limit == 4096 && max_send == 4096 && fbox_size == 4096 && "
                           "max_inline == 256", 3)

    def test_broadcast(self):
        example = json.loads((EXAMPLES / "broadcast.json").read_text())
        example["command"][-1] = 2
        (self.folder / "broadcast").symlink_to(BROADCAST)
        self.check_example(example, "segment == 1048576 && fanout == 2", 10)

    def test_a_timeout_ends_the_ranks(self):
        rank = "trap '' TERM; echo $$ >> ranks; exec sleep {seconds}"
        result = self.search({"format": "apollo-search-1", "timeout": 4,
                              "command": ["mpirun", "-np", 2, "sh", "-c", rank],
                              "parameters": {"seconds": {"values": [200]}}}, 1, status=1)
        self.assertEqual(result["failures"][0]["cause"], "it took more than 4 s")
        ranks = (self.folder / "ranks").read_text().split()
        self.assertEqual([Path("/proc", rank).exists() for rank in ranks], [False, False])


unittest.main(argv=sys.argv[:1])
