#include "train/training.hpp"

#include "terminal/progress.hpp"
#include "train/folds.hpp"
#include "train/general_tree.hpp"
#include "train/kernel_tree.hpp"

#include <stdexcept>

namespace apollo::tune {
namespace {

class Trainer {
public:
  explicit Trainer(const Dataset &dataset)
      : dataset(&dataset), general(dataset) {
    result.model.machine = dataset.machine;
    result.model.general = general.fit();
    folds.by_row.resize(dataset.table.size());
    for (const Kernel &kernel : dataset.kernels) {
      for (const std::string &variant : kernel.variants)
        result.card.constants[variant] = {};
      if (kernel.has_instructions())
        for (std::size_t at = 0; at < kernel.timings.size(); at += donor_stride)
          donors.push_back(kernel.timings[at]);
    }
  }

  Training train(void (Trainer::*add_kernel)(const Kernel &)) {
    Progress progress("training", dataset->table.size());
    for (const Kernel &kernel : dataset->kernels) {
      (this->*add_kernel)(kernel);
      progress.advance(kernel.timings.size());
    }
    return std::move(result);
  }

  void add_own_tree(const Kernel &kernel) {
    KernelFit fit = fit_kernel(dataset->table, kernel, kernel.timings);
    add_tree(kernel, std::move(fit.tree));

    assign_folds(kernel, folds);
    result.evaluated_on_halves += folds.are_whole_runs ? 0 : 1;
    for (unsigned fold = 0; fold < folds.count; ++fold)
      evaluate_on_fold(kernel, fit.regimes, fold);

    if (result.model.general && kernel.has_instructions()) {
      SampleDecider tree(dataset->table, *result.model.general);
      TestSet(kernel, kernel.timings)
          .add_importance(tree, donors, result.general_tree_importance);
    }
  }

  void add_tree_of_others(const Kernel &kernel) {
    if (!kernel.has_instructions())
      return;
    const std::optional<Tree> fitted = general.fit(kernel.subject.kernel);
    if (!fitted)
      throw std::runtime_error("leaving one kernel out needs samples of two "
                               "kernels, each with several variants");
    add_tree(kernel, *fitted);

    SampleDecider tree(dataset->table, *fitted);
    for (const Timings &regime :
         fit_kernel(dataset->table, kernel, kernel.timings).regimes)
      evaluate(tree, {kernel, regime}, donors, result.general_tree_importance);
  }

private:
  static constexpr std::size_t donor_stride = 7;

  void add_tree(const Kernel &kernel, Tree tree) {
    result.model.kernels.push_back(
        model_entry(kernel.subject, std::move(tree)));
    result.kernel_scores.emplace_back();
  }

  Timings select(const Timings &timings, unsigned fold, bool inside) const {
    return filtered(timings, [&](const Timing &timing) {
      return (folds.by_row[timing.row] == fold) == inside;
    });
  }

  /// The regimes come from all samples, so a tree that misses a feature which
  /// matters is charged for it.
  void evaluate_on_fold(const Kernel &kernel,
                        const std::vector<Timings> &regimes, unsigned fold) {
    const Timings seen = select(kernel.timings, fold, false);
    if (seen.empty())
      return;
    SampleDecider tree(dataset->table,
                       fit_kernel(dataset->table, kernel, seen).tree);
    for (const Timings &regime : regimes)
      evaluate(tree, {kernel, select(regime, fold, true)}, kernel.timings,
               result.kernel_tree_importance);
  }

  void evaluate(SampleDecider &tree, const TestSet &test_set,
                const Timings &others, Importance &importance) {
    result.kernel_scores.back().add(test_set.evaluate(tree, result.card));
    test_set.add_importance(tree, others, importance);
  }

  const Dataset *dataset;
  GeneralTreeFitter general;
  Timings donors;
  Folds folds;
  Training result;
};

} // namespace

Training train_model(const Dataset &dataset) {
  return Trainer(dataset).train(&Trainer::add_own_tree);
}

Training train_leaving_one_out(const Dataset &dataset) {
  Training training = Trainer(dataset).train(&Trainer::add_tree_of_others);
  if (training.model.kernels.empty())
    throw std::runtime_error("leaving one kernel out needs instruction "
                             "features, and no sample has any");
  return training;
}

} // namespace apollo::tune
