"""The survey, the oracle's model and accuracy, on made-up timings."""

import unittest

from measure import accuracy, models
from measure.errors import Failure
from measure.samples import Bucket, nanoseconds_per_item, size_class, smallest_of_class
from measure.survey import Survey, summarise


def sample(size, variant="omp", nanoseconds=1, launches=1, kernel="k", **features):
    return {"kernel": kernel, "body_hash": "b", "num_indices": str(size), "variant": variant,
            "nanoseconds": str(nanoseconds), "launches": str(launches), "default_variant": "omp",
            "machine": "m", "location": "a.cpp:1", "func": "f", **features}


def bucket(size, kernel="k"):
    return Bucket(kernel, "b", size_class(size))


def leaf(variant):
    return {"ranking": [[variant, 1]]}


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
            self.assertEqual(models.ranking_for(tree, sample(size)), [winner, "omp"], size)

    def test_reads_each_kind_of_feature_as_the_runtime_does(self):
        def answer(feature, test, **features):
            node = {"feature": feature, **test, "missing": "no", "yes": leaf("y"), "no": leaf("n")}
            return models.ranking_for(node, sample(100, **features))[0]

        self.assertEqual(answer("app.step", {"at_most": 3}, **{"app.step": "3"}), "y")
        self.assertEqual(answer("app.step", {"at_most": 3}, **{"app.step": "3.5"}), "n")
        self.assertEqual(answer("app.step", {"at_most": 3}, **{"app.step": ""}), "n")
        self.assertEqual(answer("op.divsd", {"at_most": 0}), "y")
        self.assertEqual(answer("text.name", {"equals": "sod"}, **{"text.name": "sod"}), "y")
        self.assertEqual(answer("text.name", {"equals": "sod"}, **{"text.name": "noh"}), "n")
        self.assertEqual(answer("num_indices", {"at_most": 96}), "y")
        self.assertEqual(answer("work", {"at_most": 960}, **{"op.func_size": "10"}), "y")
        self.assertEqual(answer("work", {"at_most": 959}, **{"op.func_size": "10"}), "n")


class AccuracyTest(unittest.TestCase):
    survey = Survey({bucket(10): {"seq": 1, "simd": 1.04, "omp": 20},
                     bucket(10000): {"seq": 2, "simd": 1.06, "omp": 1}},
                    [sample(10, launches=90), sample(10000, launches=10)])

    def test_counts_launches_and_forgives_five_percent(self):
        self.assertEqual(accuracy.score(self.survey, lambda _: ["simd"]),
                         (0.9, 0, (900 * 1.04 + 100000 * 1.06) / 100900))

    def test_takes_the_first_legal_wish_and_then_the_default(self):
        self.assertEqual(accuracy.score(self.survey, lambda _: ["offload", "seq"])[:2], (0.9, 0.9))
        self.assertEqual(accuracy.score(self.survey, lambda _: ["offload"])[:2], (0.1, 0.1))

    def test_the_most_accurate_constant_need_not_be_the_fastest(self):
        self.assertEqual(accuracy.most_accurate_constant(self.survey)[0], "seq")
        self.assertEqual(accuracy.fastest_constant(self.survey), "simd")

    def test_the_control_shows_where_the_halves_disagree(self):
        costs = self.survey.costs
        noisy = {**costs, bucket(10): {"seq": 1.2, "simd": 1, "omp": 20}}
        for other, share in ((costs, 1), (noisy, 0.1)):
            survey = Survey(costs, self.survey.launches, [costs, other])
            self.assertEqual(accuracy.control_score(survey).within_tie, share)
