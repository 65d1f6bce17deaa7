#include "train/dataset.hpp"

#include "store/sample_files.hpp"
#include "terminal/progress.hpp"
#include "train/features.hpp"
#include "train/normalisation.hpp"
#include "train/runs.hpp"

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

/// Numbers the keys in their order, and returns for each of the numbers that
/// they had the new one.
template <class Key>
std::vector<std::uint32_t> renumber(const std::map<Key, std::uint32_t> &keys) {
  std::vector<std::uint32_t> numbers(keys.size());
  std::uint32_t next = 0;
  for (const auto &[key, old] : keys)
    numbers[old] = next++;
  return numbers;
}

/// Fills in the kernel's cells and variants, and each timing's.
void assign_cells(const SampleTable &table, Kernel &kernel) {
  const Feature context(table, "context");
  const Feature index_type(table, "index_type");
  using Place = std::tuple<std::string_view, std::string_view, unsigned>;
  std::map<Place, std::uint32_t> cells;
  std::map<std::string_view, std::uint32_t> variants;
  for (Timing &timing : kernel.timings) {
    const runtime::Sample &sample = table.samples()[timing.row];
    const Place place{text_or_empty(context.at(timing.row)),
                      text_or_empty(index_type.at(timing.row)),
                      class_of(sample.num_indices)};
    timing.cell = cells.try_emplace(place, cells.size()).first->second;
    timing.variant =
        variants.try_emplace(table.text(sample.variant), variants.size())
            .first->second;
  }

  const std::vector<std::uint32_t> cell_numbers = renumber(cells);
  const std::vector<std::uint32_t> variant_numbers = renumber(variants);
  for (Timing &timing : kernel.timings) {
    timing.cell = cell_numbers[timing.cell];
    timing.variant = variant_numbers[timing.variant];
  }
  for (const auto &[place, number] : cells)
    kernel.cells.push_back({std::string(std::get<0>(place)),
                            std::string(std::get<1>(place)),
                            std::get<2>(place)});
  for (const auto &[name, number] : variants)
    kernel.variants.emplace_back(name);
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

  constexpr std::size_t steps = 1000;
  Progress progress("reading", steps);
  std::size_t shown = 0;
  return runtime::read_samples(
      files, [&](std::uint64_t read, std::uint64_t in_all) {
        const std::size_t reached = steps * read / std::max(in_all, read + 1);
        if (reached > shown)
          progress.advance(reached - std::exchange(shown, reached));
      });
}

Dataset make_dataset(SampleTable table, const std::string &machine) {
  if (table.size() == 0)
    throw std::runtime_error("the files hold no samples");
  ChosenRuns runs = choose_runs(table, machine);

  std::vector<Kernel> kernels(table.subjects().size());
  for (std::uint32_t row = 0; row < table.size(); ++row) {
    const runtime::Sample &sample = table.samples()[row];
    if (const auto place = runs.places[sample.run])
      kernels[sample.subject].timings.push_back(
          {row, *place, 0, 0, static_cast<double>(sample.launches),
           static_cast<double>(sample.nanoseconds)});
  }

  Dataset dataset{
      {}, std::move(runs.machine), {}, runs.count, std::move(runs.copies)};
  Progress progress("sorting", table.size());
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    Kernel &kernel = kernels[index];
    if (kernel.timings.empty())
      continue;
    kernel.subject = table.subjects()[index];
    assign_cells(table, kernel);
    sort_timings(table, kernel.timings);
    normalise_times(table, kernel);
    progress.advance(kernel.timings.size());
    dataset.kernels.push_back(std::move(kernel));
  }
  std::sort(dataset.kernels.begin(), dataset.kernels.end(),
            [](const Kernel &a, const Kernel &b) {
              return std::tie(a.subject.kernel, a.subject.body_hash) <
                     std::tie(b.subject.kernel, b.subject.body_hash);
            });
  dataset.table = std::move(table);
  return dataset;
}

} // namespace apollo::tune
