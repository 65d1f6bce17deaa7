"""What the loop suite's offloaded kernels cost, by `utils/bench bytes` and `ptx`.

usage: device_costs_test.py BUILD
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv[1])
BENCH = Path(__file__).resolve().parents[3] / "utils/bench"
FORMS = ("apollo-gpu", "apollo")
TOTALS = {"dot": 8, "courant": 16, "quadrature": 8}
# The application changes its mapped indices unseen, so each launch checks them on the device.
INDIRECT = {"edge_gather", "random_gather", "scatter", "spmv"}


def count(*command):
    with tempfile.TemporaryDirectory() as folder:
        def bench(*words):
            return subprocess.run([sys.executable, "-B", BENCH, *words], check=True, text=True,
                                  stdout=subprocess.PIPE).stdout
        printed = bench(*command, "--build", BUILD, "-o", folder)
        assert printed == bench("show", folder), printed
        file, = Path(folder).iterdir()
        return json.loads(file.read_text())


class Bytes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        result = count("bytes", "--programs", "host")
        cls.size = result["size"]
        cls.moved = {(cell["kernel"], cell["form"], cell["data"]): (cell["to"], cell["from"])
                     for cell in result["cells"]}
        cls.cases = [key[:2] for key in cls.moved if key[1] in FORMS and key[2] == "host"]

    def test_the_counts_are_those_of_the_maps(self):
        self.assertEqual(len(self.cases), 2 * 23)
        for form in ("target", *FORMS):
            self.assertEqual(self.moved["triad", form, "host"], (16 * self.size, 8 * self.size))

    def test_no_kernel_moves_more_than_its_hand_written_maps(self):
        for kernel, form in self.cases:
            for moved, by_hand in zip(self.moved[kernel, form, "host"],
                                      self.moved[kernel, "target", "host"]):
                self.assertLessEqual(moved, by_hand, (kernel, form))

    def test_only_totals_move_while_the_data_stays_on_the_device(self):
        for kernel, form in self.cases:
            totals = (TOTALS.get(kernel, 0),) * 2
            with self.subTest(kernel=kernel, form=form):
                self.assertEqual(self.moved[kernel, form, "resident"], totals)
                if kernel in INDIRECT:
                    self.assertLess(sum(self.moved[kernel, form, "mapped"]), 1024)
                else:
                    self.assertEqual(self.moved[kernel, form, "mapped"], totals)


@unittest.skipUnless((BUILD / "test/bench/sm_90/apollo-suite.emulated.so").is_file(),
                     "needs the emulated GPU")
class DriverCalls(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cells = {(cell["kernel"], cell["form"], cell["data"]): cell
                     for cell in count("bytes")["cells"]}

    def calls(self, *key):
        return [self.cells[key][name] for name in ("copies", "allocations", "waits")]

    def test_the_counts_are_those_of_the_maps(self):
        self.assertEqual(self.calls("triad", "target", "host"), [3, 3, 1])
        self.assertEqual(self.calls("triad", "apollo", "resident"), [0, 0, 1])

    def test_no_launch_calls_the_driver_more_than_by_hand(self):
        cases = [key for key in self.cells if key[1] in FORMS]
        self.assertEqual(len(cases), 3 * 2 * 23)
        for kernel, form, data in cases:
            with self.subTest(kernel=kernel, form=form, data=data):
                by_hand = self.calls(kernel, "target", "host" if data == "host" else "mapped")
                check = [2, 0, 1] if kernel in INDIRECT and data == "mapped" else [0, 0, 0]
                copies, allocations, waits = self.calls(kernel, form, data)
                self.assertLessEqual(copies, by_hand[0] + check[0])
                self.assertEqual((allocations, waits), (0, 1 + check[2]))


@unittest.skipUnless((BUILD / "test/bench/sm_90/flags").is_file(), "needs CUDA 12")
class Ptx(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.result = count("ptx")

    def assert_lean(self, cost):
        self.assertEqual((cost["stack"], cost["spills"], cost["mode"]), (0, 0, "SPMD"))

    def test_the_suite_is_as_lean_as_by_hand(self):
        def allocated(registers):
            """A GPU hands them out in eights."""
            return -(-registers // 8) * 8
        self.assertEqual(len(self.result["kernels"]), 23)
        for kernel, costs in self.result["kernels"].items():
            by_hand = costs["target"]
            for form in FORMS:
                with self.subTest(kernel=kernel, form=form):
                    self.assert_lean(costs[form])
                    self.assertLessEqual(costs[form]["registers"], allocated(by_hand["registers"]))
                    self.assertTrue(
                        20 < costs[form]["instructions"] <= 1.1 * by_hand["instructions"], costs)

    def test_the_mesh_application_keeps_its_locals_in_registers(self):
        self.assertEqual(len(self.result["mesh"]), 17)
        for kernel, cost in self.result["mesh"].items():
            with self.subTest(kernel=kernel):
                self.assert_lean(cost)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
