#include "train/training.hpp"

#include "terminal/progress.hpp"
#include "train/folds.hpp"
#include "train/general_tree.hpp"
#include "train/kernel_tree.hpp"

#include <algorithm>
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
      if (has_instructions(kernel))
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
    result.judged_on_halves += folds.are_whole_runs ? 0 : 1;
    for (unsigned fold = 0; fold < folds.count; ++fold)
      judge_on_fold(kernel, fit.regimes, fold);

    if (result.model.general && has_instructions(kernel)) {
      const runtime::LoadedModel model = load(*result.model.general);
      SampleDecider tree(dataset->table, *model.general());
      Trial(kernel, kernel.timings)
          .weigh_features(tree, donors, result.general_tree_importance);
    }
  }

  void add_tree_of_others(const Kernel &kernel) {
    if (!has_instructions(kernel))
      return;
    const std::optional<Tree> fitted = general.fit(kernel.subject.kernel);
    if (!fitted)
      throw std::runtime_error("leaving one kernel out needs samples of two "
                               "kernels, each with several variants");
    add_tree(kernel, *fitted);

    const runtime::LoadedModel model = load(*fitted);
    SampleDecider tree(dataset->table, *model.general());
    for (Timings &regime :
         fit_kernel(dataset->table, kernel, kernel.timings).regimes) {
      const Trial trial(kernel, std::move(regime));
      result.kernel_scores.back().add(trial.judge(tree, result.card));
      trial.weigh_features(tree, donors, result.general_tree_importance);
    }
  }

private:
  static constexpr std::size_t donor_stride = 7;

  static bool has_instructions(const Kernel &kernel) {
    return !kernel.subject.instructions.empty();
  }

  runtime::LoadedModel load(const Tree &tree) const {
    return runtime::LoadedModel(runtime::Model{dataset->machine, {}, tree});
  }

  void add_tree(const Kernel &kernel, Tree tree) {
    const runtime::Subject &subject = kernel.subject;
    result.model.kernels.push_back({subject.kernel, subject.body_hash,
                                    subject.location, subject.func,
                                    std::move(tree)});
    result.kernel_scores.emplace_back();
  }

  Timings select(const Timings &timings, unsigned fold, bool inside) const {
    Timings kept;
    for (const Timing &timing : timings)
      if ((folds.by_row[timing.row] == fold) == inside)
        kept.push_back(timing);
    return kept;
  }

  /// The regimes come from all samples, so a tree that misses a feature which
  /// matters is charged for it.
  void judge_on_fold(const Kernel &kernel, const std::vector<Timings> &regimes,
                     unsigned fold) {
    const Timings seen = select(kernel.timings, fold, false);
    if (seen.empty())
      return;
    const runtime::LoadedModel model =
        load(fit_kernel(dataset->table, kernel, seen).tree);
    SampleDecider tree(dataset->table, *model.general());
    for (const Timings &regime : regimes) {
      const Trial trial(kernel, select(regime, fold, true));
      result.kernel_scores.back().add(trial.judge(tree, result.card));
      trial.weigh_features(tree, kernel.timings, result.kernel_tree_importance);
    }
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
