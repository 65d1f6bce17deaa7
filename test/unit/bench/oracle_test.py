"""The survey and the oracle's model, on made-up timings."""

import unittest

from measure import models
from measure.errors import Failure
from measure.samples import Bucket, nanoseconds_per_item, size_class, smallest_of_class
from measure.survey import Survey, summarise
from simulated import ranking_for


def sample(size, variant="omp", nanoseconds=1, launches=1, kernel="k", **features):
    return {"kernel": kernel, "body_hash": "b", "num_indices": str(size), "variant": variant,
            "nanoseconds": str(nanoseconds), "launches": str(launches), "default_variant": "omp",
            "machine": "m", "location": "a.cpp:1", "func": "f", **features}


def bucket(size, kernel="k"):
    return Bucket(kernel, "b", size_class(size))


class SurveyTest(unittest.TestCase):
    def test_there_are_two_size_classes_to_each_power_of_two(self):
        self.assertEqual([size_class(size) for size in (1, 2, 3, 4, 5, 6, 7, 8, 1535, 1536, 2**40)],
                         [0, 2, 3, 4, 4, 5, 5, 6, 20, 21, 63])
        for index in range(2, 64):
            self.assertEqual(size_class(smallest_of_class(index)), index)
            self.assertLess(size_class(smallest_of_class(index) - 1), index)

    def test_a_sample_counts_for_all_its_launches(self):
        samples = [sample(100, nanoseconds=100, launches=9), sample(100, nanoseconds=1100)]
        self.assertEqual(nanoseconds_per_item(samples), {bucket(100): 2})

    def test_sampling_a_larger_size_is_no_handicap(self):
        survey = summarise([{"seq": [sample(127, "seq", 127)], "omp": [sample(96, "omp", 110)]}])
        self.assertEqual(survey.ranking(bucket(100)), ["seq", "omp"])

    def test_the_median_wins_and_not_the_luckiest_round(self):
        survey = summarise({"seq": [sample(1, "seq", seq)], "omp": [sample(1, "omp", omp)]}
                           for seq, omp in [(4, 1), (4, 5), (900, 5)])
        self.assertEqual(survey.costs, {bucket(1): {"seq": 4, "omp": 5}})

    def test_a_kernel_that_lacks_a_variant_is_not_given_it(self):
        survey = summarise([{"simd": [sample(1, "omp", 1), sample(1, "simd", 3, kernel="j")],
                             "omp": [sample(1, "omp", 2), sample(1, "omp", 4, kernel="j")]}])
        self.assertEqual(survey.costs,
                         {bucket(1): {"omp": 2}, bucket(1, "j"): {"simd": 3, "omp": 4}})

    def test_the_fastest_constant_goes_by_time_and_not_by_launches(self):
        survey = Survey({bucket(10): {"seq": 1, "simd": 1.04, "omp": 20},
                         bucket(10000): {"seq": 2, "simd": 1.06, "omp": 1}},
                        [sample(10, launches=90), sample(10000, launches=10)])
        self.assertEqual(survey.fastest_constant(), "simd")

    def test_a_variant_that_was_not_obeyed_is_an_error(self):
        with self.assertRaisesRegex(Failure, "forced variant simd"):
            summarise([{"simd": [sample(1, "omp")]}])


class ModelTest(unittest.TestCase):
    def test_the_oracle_gives_each_size_the_winner_of_its_class(self):
        winners = {4: "a", 6: "b", 8: "c", 1024: "a", 1536: "b"}
        survey = Survey({bucket(size): {"omp": 2, winner: 1} for size, winner in winners.items()},
                        [sample(4)])
        tree = models.oracle_model(survey)["kernels"][0]["tree"]
        for size, winner in {**winners, 1: "a", 5: "a", 7: "b", 11: "c", 40: "c", 500: "a",
                             1535: "a", 10**9: "b"}.items():
            self.assertEqual(ranking_for(tree, size), [winner, "omp"], size)
