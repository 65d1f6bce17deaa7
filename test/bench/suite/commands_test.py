"""What apollo-suite's commands print, and what they refuse."""

import json
import os
import re
import subprocess
import sys
import unittest

BENCH_DIR, STRICT_DEVICE, LLVM_LIBRARIES = sys.argv[1:]
STRICT = {"LD_PRELOAD": STRICT_DEVICE, "LD_LIBRARY_PATH": LLVM_LIBRARIES}
HOST_FORMS = ["serial", "openmp", "apollo", "apollo-serial", "apollo-threads"]
DEVICE_FORMS = ["target", "target-one-team", "apollo-gpu"]
SMALL_MIX = ["mix", "--seed=3", "--steps=2", "--problems=3", "--largest=20000"]


def run(offload, *words, **variables):
    return subprocess.run([f"{BENCH_DIR}/{offload}/apollo-suite", *words], text=True,
                          env={**os.environ, "KMP_BLOCKTIME": "0", **variables},
                          capture_output=True, check=False)


class Commands(unittest.TestCase):
    def output(self, offload, *words, **variables):
        done = run(offload, *words, **variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("warning:", done.stderr)
        return json.loads(done.stdout)

    def assert_same_checks(self, found, wanted):
        self.assertEqual(found["launches"], wanted["launches"])
        self.assertEqual(found["checks"].keys(), wanted["checks"].keys())
        for name, value in wanted["checks"].items():
            self.assertAlmostEqual(found["checks"][name], value, delta=1e-11 * value, msg=name)

    def test_list_names_the_forms_that_can_run(self):
        listing = self.output("none", "list")
        self.assertEqual(len(listing["kernels"]), 23)
        for kernel in listing["kernels"]:
            self.assertEqual(kernel["forms"], HOST_FORMS)
        self.assertCountEqual(listing["unavailable"], DEVICE_FORMS + ["cuda"])
        self.assertCountEqual(self.output("host", "list")["forms"], HOST_FORMS + DEVICE_FORMS)
        for setting in ({"OMP_TARGET_OFFLOAD": "disabled"}, {"OMP_DEFAULT_DEVICE": "4"}):
            self.assertEqual(self.output("host", "list", **setting)["forms"], HOST_FORMS)

    def test_table_has_a_timing_for_each_round_and_a_control(self):
        cells = self.output("host", "table", "--kernels=daxpy,spmv", "--sizes=10,3000",
                            "--forms=serial,target,apollo,serial", "--rounds=2", **STRICT)["cells"]
        self.assertEqual([(cell["kernel"], cell["size"]) for cell in cells],
                         [("daxpy", 10), ("daxpy", 3000), ("spmv", 10), ("spmv", 3000)])
        for cell in cells:
            self.assertCountEqual(cell["rounds"], ["serial", "serial#2", "target", "apollo"])
            for seconds in cell["rounds"].values():
                self.assertEqual([value > 0 for value in seconds], [True, True])

    def test_mix_has_the_same_checks_in_every_host_form(self):
        for balance in ("--balance=launches", "--balance=time"):
            wanted = self.output("none", *SMALL_MIX, balance, "--form=serial")
            for form in HOST_FORMS[1:]:
                with self.subTest(balance=balance, form=form):
                    found = self.output("none", *SMALL_MIX, balance, f"--form={form}")
                    self.assert_same_checks(found, wanted)

    def test_mix_has_the_same_checks_on_the_device(self):
        wanted = self.output("none", *SMALL_MIX, "--form=serial")
        self.assertEqual(wanted["launches"], 23 * 3 * 2 * 4)
        for form in DEVICE_FORMS + ["apollo"]:
            with self.subTest(form=form):
                done = run("host", *SMALL_MIX, f"--form={form}", **STRICT)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertNotIn("warning:", done.stderr)
                self.assert_same_checks(json.loads(done.stdout), wanted)
                on_device = int(re.search(r"strict-device: launches=(\d+)", done.stderr)[1])
                if form in DEVICE_FORMS:
                    self.assertGreater(on_device, wanted["launches"])

    def test_a_kernels_problems_depend_on_the_seed_alone(self):
        def triad(*words):
            return self.output("none", "mix", "--largest=20000", *words)["checks"]["triad"]
        alone = triad("--seed=1", "--steps=1", "--kernels=triad")
        self.assertAlmostEqual(triad("--seed=1", "--steps=2", "--kernels=dot,triad"), alone, 9)
        self.assertNotAlmostEqual(triad("--seed=2", "--steps=1", "--kernels=triad"), alone, 3)

    def test_time_balance_repeats_small_problems(self):
        # One size from each of 100..1000 and 1000..10000, repeated 2500 / size times.
        words = ["mix", "--balance=time", "--steps=1", "--problems=2", "--largest=10000"]
        launches = self.output("none", *words)["launches"]
        self.assertTrue(23 * 7 < launches < 23 * 15, launches)

    def test_bad_requests_are_refused(self):
        for words, message in [
                (["check", "--form=target"], "built with no offload target"),
                (["mix", "--form=cuda"], "built without CUDA"),
                (["check", "--form=fast"], "there is no form 'fast'; the forms are serial, "),
                (["mix", "--kernels=copy,cpy"], "there is no kernel 'cpy'"),
                (["check", "--sizes=0"], "not in range"),
                (["table"], "--sizes is required"),
                (["mix", "--balance=size"], "--balance"),
                (["mix", "--smallest=10", "--largest=9"], "greater than --largest")]:
            with self.subTest(words=words):
                done = run("none", *words)
                self.assertNotEqual(done.returncode, 0)
                self.assertEqual(done.stdout, "")
                self.assertIn(message, done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
