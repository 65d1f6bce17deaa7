#include "train/train.hpp"

#include "terminal/table.hpp"
#include "train/model_files.hpp"
#include "train/training.hpp"

#include <algorithm>
#include <iostream>

namespace apollo::tune {
namespace {

constexpr auto left = Align::left;

std::string counted(std::size_t count, const std::string &noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

Row with_score(Row cells, const Score &score) {
  if (score.launches > 0)
    cells.insert(cells.end(), {percent(score.near_fastest / score.launches),
                               percent(score.fastest / score.launches),
                               percent(score.regret())});
  else
    cells.insert(cells.end(), 3, "-");
  return cells;
}

void print_method(std::ostream &out, const Training &training,
                  bool leaves_one_out) {
  const std::size_t halved = training.evaluated_on_halves;
  if (leaves_one_out)
    out << "Each kernel with the general tree that never saw it:\n";
  else if (halved == 0)
    out << "On held-out runs:\n";
  else if (halved == training.kernel_scores.size())
    out << "Too few runs to hold one out. On the earlier and the later half of "
           "the samples in turn,\nwhich hides how runs differ:\n";
  else
    out << "On held-out runs (but on held-out halves for "
        << counted(halved, "kernel") << " with too few runs):\n";
}

void print_totals(std::ostream &out, const Scorecard &card) {
  const auto &[name, best] =
      min_by(card.constants, [](auto &one) { return one.second.nanoseconds; });
  print_table(out, {{"choice", left}, {"within 5%"}, {"fastest"}, {"regret"}},
              {with_score({"model"}, card.model),
               with_score({"best constant: " + name}, best)});

  const double error = card.error / card.model.launches;
  if (error > tie_margin / 2)
    out << "The times that judge are uncertain by " << percent(error)
        << ", so many misses may be noise. More samples would tell.\n";
}

std::string tested_features(const runtime::Tree &tree) {
  std::vector<std::string> names = tree.features();
  std::sort(names.begin(), names.end());
  return joined(names, ", ");
}

void print_kernels(std::ostream &out, const Training &training) {
  std::vector<Row> rows;
  for (std::size_t index = 0; index < training.kernel_scores.size(); ++index) {
    const runtime::KernelTree &kernel = training.model.kernels[index];
    rows.push_back(
        with_score({kernel.location.empty() ? kernel.kernel : kernel.location,
                    kernel.func},
                   training.kernel_scores[index]));
    rows.back().push_back(std::to_string(kernel.tree.leaf_count()));
    rows.back().push_back(tested_features(kernel.tree));
  }
  std::sort(rows.begin(), rows.end());

  const std::vector<Heading> headings{
      {"kernel", left}, {"function", left}, {"within 5%"},     {"fastest"},
      {"regret"},       {"leaves"},         {"asks for", left}};
  out << '\n';
  print_table(out, headings, std::move(rows));
}

/// A FunctionSet may have thousands, so the rarest share the last place.
std::vector<std::string> commonest_variants(const Scorecard &card) {
  constexpr std::size_t most = 12;
  std::map<std::string, double> launches;
  for (const auto &[variants, count] : card.confusion) {
    launches[variants.first] += count;
    launches[variants.second] += count;
  }
  auto names = mapped(largest_first(launches), &NamedNumber::first);
  if (names.size() > most) {
    names.resize(most);
    names.back() = "(others)";
  }
  return names;
}

void print_confusion(std::ostream &out, const Scorecard &card) {
  const std::vector<std::string> names = commonest_variants(card);
  const auto place = [&](const std::string &name) {
    return std::find(names.begin(), names.end() - 1, name) - names.begin();
  };
  std::vector launches(names.size(), std::vector<double>(names.size()));
  for (const auto &[variants, count] : card.confusion)
    launches[place(variants.first)][place(variants.second)] += count;

  // Full names are too wide for headings.
  std::vector<Heading> headings{{""}, {"", left}};
  std::vector<Row> rows;
  for (std::size_t index = 0; index < names.size(); ++index) {
    headings.push_back({std::to_string(index + 1)});
    Row &row = rows.emplace_back(Row{headings.back().title, names[index]});
    for (const double count : launches[index])
      row.push_back(count > 0 ? percent(count / card.model.launches) : ".");
  }
  out << "\nConfusion: launches by the fastest variant (rows) and the chosen "
         "(columns)\n";
  print_table(out, headings, std::move(rows));
}

void print_importance(std::ostream &out, const char *trees,
                      const Importance &importance) {
  double total = 0;
  for (const auto &[name, loss] : importance)
    total += std::max(loss, 0.0);
  if (total == 0)
    return;
  std::vector<Row> rows;
  for (const auto &[name, loss] : largest_first(importance))
    if (loss >= 0.0005 * total)
      rows.push_back({name, percent(loss / total)});
  out << "\nFeature importance in " << trees << '\n';
  print_table(out, {{"feature", left}, {"share"}}, std::move(rows));
}

void print_summary(std::ostream &out, const Dataset &dataset,
                   const Training &training, bool leaves_one_out) {
  out << counted(dataset.sample_count, "sample") << " of "
      << counted(dataset.kernels.size(), "kernel") << " in "
      << counted(dataset.run_count, "run") << " on "
      << printable(dataset.machine) << "\n\n";

  if (training.card.model.launches == 0) {
    out << "The model cannot be judged: no held-out samples compare two "
           "variants at one size.\n";
    print_kernels(out, training);
    return;
  }
  print_method(out, training, leaves_one_out);
  print_totals(out, training.card);
  print_kernels(out, training);
  print_confusion(out, training.card);
  print_importance(out, "the kernels' trees", training.kernel_tree_importance);
  print_importance(out, "the general tree", training.general_tree_importance);
}

} // namespace

void train(const TrainOptions &options) {
  const ModelFiles files(options.name);
  files.check_replaceable();

  const Dataset dataset =
      make_dataset(load_samples(options.inputs), options.machine);
  for (const std::string &file : dataset.copies)
    warn(file + ": left out, as the same run was read already");

  const Training training = options.leaves_one_out
                                ? train_leaving_one_out(dataset)
                                : train_model(dataset);
  // First, as a reader that closes the pipe ends this process.
  const ModelFiles::Outcome outcome =
      files.write(training.model, !options.skips_library);

  print_summary(std::cout, dataset, training, options.leaves_one_out);
  std::cout << "\nWrote";
  for (const std::string &file : outcome.written)
    std::cout << ' ' << printable(file);
  std::cout << '\n' << std::flush;
  for (const std::string &warning : outcome.warnings)
    warn(warning);
}

} // namespace apollo::tune
