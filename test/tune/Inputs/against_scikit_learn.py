"""Holds a model against scikit-learn's trees, fitted to the same samples.

    against_scikit_learn.py FOLDER MODEL.json KERNELS

No sample says which variant was fastest, so its label is the variant with the
least median time for each index, among the samples of its kernel, size class
and problem. That hands scikit-learn the feature that matters. It gets its best
depth too, with hindsight.
"""

import pathlib
import sys

import pandas
from sklearn.tree import DecisionTreeClassifier

sys.dont_write_bytecode = True
import synthetic  # noqa: E402

FEATURES = ["num_indices", "problem"]


def labelled_samples(folder):
    samples = pandas.concat(map(pandas.read_csv, sorted(pathlib.Path(folder).glob("*.csv"))))
    samples["problem"] = samples["text.problem_name"].map(synthetic.PROBLEMS.index)
    samples["class"] = samples["num_indices"].map(synthetic.size_class)
    samples["each"] = samples["nanoseconds"] / samples["num_indices"]
    cell = ["kernel", "class", "problem"]
    costs = samples.groupby([*cell, "variant"])["each"].median().unstack()
    return samples.join(costs.idxmin(axis=1).rename("label"), on=cell)


def classifier_score(samples, kernels, depth):
    trees = {kernel: DecisionTreeClassifier(max_depth=depth, random_state=0)
             .fit(rows[FEATURES].to_numpy(), rows["label"])
             for kernel, rows in samples.groupby("kernel")}
    return synthetic.true_score(kernels, lambda kernel, features: trees[kernel.id].predict(
        [[features["num_indices"], synthetic.PROBLEMS.index(features["text.problem_name"])]])[0])


def main(folder, model, count):
    kernels = [synthetic.Kernel(number) for number in range(int(count))]
    samples = labelled_samples(folder)
    scores = [classifier_score(samples, kernels, depth) for depth in (1, 2, 3, 5, None)]
    their_accuracy = max(accuracy for accuracy, _ in scores)
    their_regret = min(regret for _, regret in scores)
    accuracy, regret = synthetic.true_score(kernels, synthetic.follower_of(model))
    print(f"scikit-learn: {their_accuracy:.2%} within 5%, regret {their_regret:.2%}")
    print(f"apollo-tune:  {accuracy:.2%} within 5%, regret {regret:.2%}")
    assert their_accuracy > 0.9, "the baseline is too weak to prove anything"
    assert accuracy >= their_accuracy and regret <= their_regret


if __name__ == "__main__":
    main(*sys.argv[1:])
