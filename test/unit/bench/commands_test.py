"""Whole commands, on simulated programs."""

import contextlib
import importlib.util
import io
import math
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from measure import commands, pack, programs
from measure.errors import Failure
from measure.workloads import check_results
from simulated import Simulation


class WithBuild(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.build = Path(folder.name)
        for target in ("none", "host", "sm_90"):
            self.write_script(f"test/bench/{target}/apollo-suite", "")
            (self.build / f"test/bench/{target}/flags").write_text(f"{target} -O2")
        self.start(mock.patch.dict(os.environ, PATH=str(self.build), CUDA_VISIBLE_DEVICES="0"))

    def start(self, patch):
        patch.start()
        self.addCleanup(patch.stop)

    def write_script(self, name, text):
        path = self.build / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)

    def add_gpu(self, capability="9.0"):
        self.write_script("nvidia-smi", f"echo Some GPU, {capability}, 550.1")


class CommandTest(WithBuild):
    def setUp(self):
        super().setUp()
        self.simulation = Simulation()
        self.start(mock.patch.object(programs.Programs, "run", self.simulation.run))

    def bench(self, line, status=0):
        """Returns what it printed, with single spaces."""
        words = line.split()
        if words[0] not in ("show", "plot"):
            words += ["--build", str(self.build)]
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            self.assertEqual(commands.main(words), status, printed.getvalue())
        return " ".join(printed.getvalue().split())

    def count_runs(self, mode):
        return sum(settings.get("APOLLO_MODE") == mode for _, settings in self.simulation.runs)

    def test_the_first_table_has_each_variant_the_tuned_run_and_the_oracle(self):
        printed = self.bench("variants mix-time")
        self.assertRegex(printed, r"\| omp \| \S+ \| 6.556 .* \| seq \| \S+ \| 1.709 "
                                  r".* \| tuned \| \S+ \| 1.010 \(1.010 to 1.010\) "
                                  r".* \| oracle again \(control\) \| \S+ \| 1.000 ")
        self.assertIn("tuned over the best fixed variant, seq: 0.591", printed)
        self.assertIn("Compiler: none -O2", printed)
        self.assertEqual((self.count_runs("record"), self.count_runs("model")), (1 + 2 * 7, 2 * 15))
        self.assertIn(self.bench(f"show {self.build}/bench/none"), printed)

    def test_the_survey_is_kept_until_the_program_changes(self):
        for text, recorded_runs in [("", 15), ("", 1), ("changed", 15)]:
            self.write_script("test/bench/none/apollo-suite", text)
            self.simulation.runs.clear()
            self.bench("variants mix-time --arms tuned")
            self.assertEqual(self.count_runs("record"), recorded_runs)
        self.assertEqual(len(list(self.build.glob("bench/none/*.json"))), 3)

    def test_a_wrong_result_ends_it_and_is_not_cached(self):
        self.simulation.wrong_variant = "omp"
        self.assertIn("wrong result", self.bench("variants mix-time", status=1))
        self.assertFalse(list(self.build.glob("bench/none/cache/*survey*")))

    def test_judges_the_tuner_on_work_that_it_has_not_seen(self):
        printed = self.bench("tuner mix-time:seed=5 --training-runs 2")
        self.assertRegex(printed, r"\| general [^%]* within 10%: missed, and measured again missed")
        self.assertRegex(printed, r"\| history \| 0\.\d+ [^%]* within 3%: met")
        self.assertRegex(printed, r"\| online \| 10\.\d+ [^%]* within 5%: met")
        self.assertRegex(printed, r"Trained on `[^`]*--seed=6`, `[^`]*--seed=7`\.")

    def test_a_miss_is_measured_once_more(self):
        self.bench("tuner mix-time --arms online")
        self.simulation.tuning_overheads = [1.2] * 15 + [1.02]
        self.assertIn("missed, and measured again met: 1.020",
                      self.bench("tuner mix-time --arms online"))

    def test_each_cell_takes_the_faster_baseline(self):
        printed = self.bench("kernels --sizes 100,100000")
        self.assertIn("| a | 1.000 (1.000 to 1.000) | 1.000 (1.000 to 1.000) | "
                      "| b | 4.000 (4.000 to 4.000) | 4.000 (4.000 to 4.000) ! |", printed)
        self.assertIn("Geometric mean of all: 2.000", printed)
        self.assertIn("1 met, 1 missed (!), 0 unresolved (?). - b at 100000, over openmp: "
                      "missed, and measured again missed", printed)

    def test_the_device_is_timed_only_if_it_is_a_gpu(self):
        line = "variants mix-time"
        printed = self.bench(f"{line} --programs host") + self.bench("kernels --programs host")
        self.assertIn("say nothing about a GPU", printed)
        self.assertNotRegex(printed, r"\| offload|apollo-gpu")
        self.add_gpu()
        self.assertRegex(self.bench(line), r"Device: Some GPU.* Compiler: sm_90 .* \| offload \|")
        self.assertIn("apollo-gpu over hand-written target", self.bench("kernels"))

    def test_bad_input_is_refused_before_any_run(self):
        (self.build / "other.json").write_text("[]")
        for line, message in [("variants mix-time nonsense", "no workload 'nonsense'"),
                              ("variants sod:cells", "not KEY=VALUE"),
                              ("tuner mix-time patches", "no other work to train on"),
                              ("variants --programs sm_90", "no sm_90 GPU"),
                              ("variants patches", "patches is missing"),
                              (f"show {self.build}", "other.json is not in the format")]:
            self.assertIn(message, self.bench(line, status=1))
        with self.assertRaises(SystemExit):
            self.bench("variants --rounds 14")
        self.assertEqual(self.simulation.runs, [])

    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "needs matplotlib")
    def test_plots_saved_results(self):
        self.bench("variants mix-time")
        self.bench("kernels")
        self.bench(f"plot {self.build}/bench/none -o {self.build}")
        for name, label in [("mix-time", "6.56"), ("kernels", "each kernel")]:
            drawing = ElementTree.parse(self.build / f"{name}-none.svg").getroot()
            self.assertIn(label, drawing.itertext())


class ProgramsTest(WithBuild):
    def run_script(self, text):
        chosen = programs.choose_programs(self.build, None)
        self.write_script(f"test/bench/{chosen.target}/program", text)
        return chosen.run(["program"], {"APOLLO_MODE": "off"})

    def test_only_its_own_settings_reach_the_runtime(self):
        os.environ["APOLLO_VARIANT"] = "seq"
        self.assertEqual(self.run_script("echo $APOLLO_MODE $APOLLO_VARIANT"), "off\n")

    def test_a_gpu_may_not_fall_back_to_the_host(self):
        self.add_gpu()
        self.assertEqual(self.run_script("echo $OMP_TARGET_OFFLOAD"), "mandatory\n")

    def test_a_gpu_without_programs_is_not_named(self):
        self.add_gpu("8.0")
        self.assertEqual(programs.choose_programs(self.build, None).describe()["Device"], "none")

    def test_a_status_or_a_warning_is_a_failure(self):
        with self.assertRaisesRegex(Failure, "APOLLO_MODE=off .* status 3"):
            self.run_script("exit 3")
        with self.assertRaisesRegex(Failure, "damaged model"):
            self.run_script("echo apollo: warning: damaged model >&2")

    def test_checks_must_all_be_there_and_agree(self):
        check_results("run", {"a": 1 + 1e-10, "b": 0}, {"a": 1, "b": 0})
        for checks in [{"a": 1 + 2e-9}, {"a": math.nan}, {"a": None}, {}, {"a": 1, "b": 1}]:
            with self.assertRaisesRegex(Failure, "wrong result"):
                check_results("run", checks, {"a": 1})

    def test_an_archive_leaves_out_glibc_and_the_driver(self):
        names = ["libc.so.6", "libm.so.6", "libcuda.so.1", "libcudart.so.12", "libmd.so.0"]
        listing = "".join(f"\t{name} => /a b/{name} (0x7f00)\n" for name in names)
        self.assertEqual(pack.libraries_in(listing),
                         {name: Path("/a b", name) for name in names[3:]})
        with self.assertRaisesRegex(Failure, "libomp.so.5 was not found"):
            pack.libraries_in("\tlibomp.so.5 => not found\n")
