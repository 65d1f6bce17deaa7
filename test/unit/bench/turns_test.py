"""Rounds whose runs take turns, with real processes."""

import os
import tempfile
import unittest
from pathlib import Path

from measure.errors import Failure
from measure.rounds import interleave_in_turns
from measure.turns import run_process

STEPS = """
echo $$ >"$1.$0"
for step in 1 2 3 4; do
  echo "$0 $step" >>"$1"
  if [ "$BENCH_STEPS_IN_TURN" = 2 ] && [ $step = 2 ]; then kill -STOP $$; fi
done
echo "$0 ended"
exit 3
"""


class TurnsTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.log = Path(folder.name, "log")

    def arm(self, name):
        return lambda: run_process(["/bin/sh", "-c", STEPS, name, str(self.log)], {})

    def steps_of_a_round(self, steps_in_turn):
        arms = {name: self.arm(name) for name in "abc"}
        (outcomes,) = interleave_in_turns("test", arms, 1, steps_in_turn)
        self.assertEqual({name: (done.stdout, done.returncode) for name, done in outcomes.items()},
                         {name: (f"{name} ended\n", 3) for name in arms})
        return "".join(self.log.read_text().split()[1::2])

    def test_no_run_gets_a_turn_ahead_and_none_overlap(self):
        self.assertEqual(self.steps_of_a_round(2), "121212343434")

    def test_a_run_that_never_stops_has_one_turn(self):
        self.assertEqual(self.steps_of_a_round(0), "123412341234")

    def test_a_failure_leaves_no_stopped_process(self):
        def fail():
            self.arm("a")()
            raise Failure("wrong result")

        def run_twice():
            self.arm("b")()
            self.arm("b")()

        with self.assertRaisesRegex(Failure, "wrong result"):
            list(interleave_in_turns("test", {"a": fail, "b": run_twice}, 1, 2))
        with self.assertRaises(ProcessLookupError):
            os.kill(int(Path(f"{self.log}.b").read_text()), 0)
