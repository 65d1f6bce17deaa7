#include "train/dataset.hpp"

#include "store/sample_files.hpp"
#include "terminal/progress.hpp"
#include "train/features.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <utility>

namespace apollo::tune {
namespace {

std::string_view text_or_empty(runtime::FeatureView view) {
  return view.text != nullptr ? view.text : "";
}

/// Fills in the kernel's cells and variants, and each timing's.
void assign_cells(const SampleTable &table, Kernel &kernel) {
  const Feature context(table, "context");
  const Feature index_type(table, "index_type");
  const auto cell_of = [&](const Timing &timing) {
    return std::tuple(text_or_empty(context.at(timing.row)),
                      text_or_empty(index_type.at(timing.row)),
                      class_of(table.samples()[timing.row].num_indices));
  };
  const auto variant_of = [&](const Timing &timing) -> const std::string & {
    return table.text(table.samples()[timing.row].variant);
  };
  std::map<decltype(cell_of({})), std::uint32_t> cells;
  std::map<std::string_view, std::uint32_t> variants;
  for (const Timing &timing : kernel.timings) {
    cells.try_emplace(cell_of(timing));
    variants.try_emplace(variant_of(timing));
  }
  for (auto &[cell, number] : cells) {
    number = kernel.cells.size();
    kernel.cells.push_back({std::string(std::get<0>(cell)),
                            std::string(std::get<1>(cell)), std::get<2>(cell)});
  }
  for (auto &[name, number] : variants) {
    number = kernel.variants.size();
    kernel.variants.emplace_back(name);
  }
  for (Timing &timing : kernel.timings) {
    timing.cell = cells[cell_of(timing)];
    timing.variant = variants[variant_of(timing)];
  }
}

/// A total order on what rows hold.
bool row_precedes(const SampleTable &table, std::uint32_t a, std::uint32_t b) {
  const auto counts = [&](std::uint32_t row) {
    const runtime::Sample &sample = table.samples()[row];
    return std::tie(sample.elapsed_ns, sample.num_indices, sample.nanoseconds,
                    sample.launches);
  };
  if (counts(a) != counts(b))
    return counts(a) < counts(b);
  for (const auto &[name, index] : table.columns_by_name()) {
    const auto value = [&,
                        &column = table.columns()[index]](std::uint32_t row) {
      const runtime::FeatureView view = table.value(column, row);
      return std::pair(std::isnan(view.number) ? HUGE_VAL : view.number,
                       text_or_empty(view));
    };
    if (value(a) != value(b))
      return value(a) < value(b);
  }
  return false;
}

void sort_timings(const SampleTable &table, Timings &timings) {
  std::sort(timings.begin(), timings.end(),
            [&](const Timing &a, const Timing &b) {
              const auto first = std::tie(a.cell, a.variant, a.run);
              const auto second = std::tie(b.cell, b.variant, b.run);
              return first != second ? first < second
                                     : row_precedes(table, a.row, b.row);
            });
}

} // namespace

SampleTable load_samples(const std::vector<std::string> &paths) {
  std::vector<std::string> files;
  for (const std::string &path : paths) {
    const std::vector<std::string> found = runtime::find_sample_files(path);
    if (found.empty())
      throw std::runtime_error(path + ": holds no samples (*.csv); run the "
                                      "program with APOLLO_MODE=record first");
    files.insert(files.end(), found.begin(), found.end());
  }

  Progress progress("reading", 1);
  std::uint64_t shown = 0;
  return runtime::read_samples(files, [&](auto read, auto in_all) {
    progress.revise("reading", in_all);
    progress.advance(read - std::exchange(shown, read));
  });
}

Dataset make_dataset(SampleTable samples, const std::string &machine) {
  if (samples.size() == 0)
    throw std::runtime_error("the files hold no samples");
  Dataset dataset;
  const SampleTable &table = dataset.table = std::move(samples);
  const auto places = choose_runs(dataset, machine);

  std::vector<Kernel> kernels =
      mapped(table.subjects(),
             [](const auto &subject) { return Kernel{subject, {}, {}, {}}; });
  for (std::uint32_t row = 0; row < table.size(); ++row) {
    const runtime::Sample &sample = table.samples()[row];
    if (const auto place = places[sample.run])
      kernels[sample.subject].timings.push_back(
          {row, *place, 0, 0, static_cast<double>(sample.launches),
           static_cast<double>(sample.nanoseconds)});
  }

  Progress progress("sorting", table.size());
  for (Kernel &kernel : kernels) {
    if (kernel.timings.empty())
      continue;
    assign_cells(table, kernel);
    sort_timings(table, kernel.timings);
    normalise_times(table, kernel);
    progress.advance(kernel.timings.size());
    dataset.sample_count += kernel.timings.size();
    dataset.kernels.push_back(std::move(kernel));
  }
  std::sort(dataset.kernels.begin(), dataset.kernels.end(),
            [](const Kernel &a, const Kernel &b) {
              return std::tie(a.subject.kernel, a.subject.body_hash) <
                     std::tie(b.subject.kernel, b.subject.body_hash);
            });
  return dataset;
}

} // namespace apollo::tune
