"""Compile times, on made-up figures."""

import unittest

from measure.compile_time import growth, margin_of

COUNTS = (1, 100, 1000)


def rounds_of(seconds):
    return {arm: [seconds(int(arm.partition("#")[0]))] * 15
            for arm in ("1", "100", "1000", "100#2")}


class GrowthTest(unittest.TestCase):
    def test_a_line_grows_by_one(self):
        found = growth(COUNTS, rounds_of(lambda kernels: 50 + kernels))
        self.assertAlmostEqual(found.ratio.median, 1)
        self.assertEqual(found.verdict(margin_of("template")), "met")

    def test_a_fixed_cost_hides_no_square(self):
        found = growth(COUNTS, rounds_of(lambda kernels: 500 + kernels + kernels**2 / 1000))
        self.assertAlmostEqual(found.ratio.median, 2.001 / 1.101)
        self.assertEqual(found.verdict(margin_of("template")), "missed")
