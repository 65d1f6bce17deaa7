// Fits a whole model, and evaluates it.
#pragma once

#include "store/model.hpp"
#include "train/scores.hpp"

#include <cstddef>
#include <vector>

namespace apollo::tune {

struct Training {
  /// From all samples. Its kernels are in the order of the dataset's.
  runtime::Model model;

  Scorecard card;
  std::vector<Score> kernel_scores;    ///< One for each of the model's kernels.
  std::size_t evaluated_on_halves = 0; ///< Kernels with too few runs.
  Importance kernel_tree_importance;
  Importance general_tree_importance;
};

/// The scores are of trees fitted without the samples that test them.
Training train_model(const Dataset &dataset);

/// Each kernel gets the general tree fitted without it, which all its samples
/// test. A FunctionSet gets no tree. Throws std::runtime_error if there are no
/// two kernels to learn from.
Training train_leaving_one_out(const Dataset &dataset);

} // namespace apollo::tune
