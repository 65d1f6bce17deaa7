import itertools
import math
import random
import unittest

from measure.rounds import interleave
from measure.stats import Comparison, Estimate, compare, estimate, fastest, geometric_mean


class EstimateTest(unittest.TestCase):
    def test_has_the_ranks_of_the_sign_test(self):
        for count, low in [(6, 1), (15, 4), (21, 6), (100, 40), (2000, 956)]:
            self.assertEqual(estimate(range(count, 0, -1)),
                             Estimate((count + 1) / 2, low, count + 1 - low))

    def test_too_few_values_bound_nothing(self):
        self.assertEqual(estimate(range(5)), Estimate(2, -math.inf, math.inf))

    def test_covers_the_median_of_skewed_noise(self):
        noise = random.Random(1)
        results = [estimate([noise.lognormvariate(0, 2) for _ in range(15)]) for _ in range(4000)]
        covered = sum(result.low <= 1 <= result.high for result in results) / len(results)
        self.assertTrue(0.95 <= covered <= 0.98, covered)

    def test_the_median_decides_who_is_fastest(self):
        self.assertEqual(fastest({"a": [1, 5, 5], "b": [4, 4, 900], "c": [6, 6, 6]}), "b")

    def test_a_geometric_mean_is_taken_in_each_round(self):
        self.assertAlmostEqual(geometric_mean([[1, 2, 100], [100, 8, 1]]).median, 10)


class ComparisonTest(unittest.TestCase):
    def test_pairing_cancels_a_drifting_machine(self):
        speed = [2.0**power for power in range(15)]
        compared = compare({"new": [1.5 * time for time in speed], "old": speed, "old#2": speed},
                           "new", "old")
        self.assertEqual(compared.ratio, Estimate(1.5, 1.5, 1.5))
        self.assertEqual(compared.control, Estimate(1, 1, 1))

    def test_a_verdict_needs_the_whole_interval_on_one_side(self):
        for slow_rounds, verdict in [(3, "met"), (4, "unresolved"), (11, "unresolved"),
                                     (12, "missed")]:
            ratios = [1.2] * slow_rounds + [1.0] * (15 - slow_rounds)
            self.assertEqual(Comparison(ratios, [1] * 15).verdict(0.1), verdict)

    def test_a_control_beyond_the_margin_resolves_nothing(self):
        self.assertEqual(Comparison([1] * 15, [1.09] * 15).verdict(0.1), "met")
        self.assertEqual(Comparison([1] * 15, [1.11] * 15).verdict(0.1), "unresolved")
        self.assertEqual(Comparison([2] * 15, [0.89] * 15).verdict(0.1), "unresolved")

    def test_too_few_rounds_resolve_nothing(self):
        self.assertEqual(Comparison([1] * 14, [1] * 14).verdict(0.1), "unresolved")


class InterleaveTest(unittest.TestCase):
    def test_runs_every_arm_once_a_round_in_changing_order(self):
        position = itertools.count().__next__
        orders = {tuple(positions[arm] - 3 * number for arm in "abc") for number, positions
                  in enumerate(interleave("test", dict.fromkeys("abc", position), 300))}
        self.assertEqual(orders, set(itertools.permutations(range(3))))
