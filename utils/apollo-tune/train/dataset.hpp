// Samples, grouped for learning. Nothing in a Dataset but the row numbers
// depends on the names or the order of files, rows and columns.
#pragma once

#include "store/sample_table.hpp"
#include "train/containers.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace apollo::tune {

using runtime::SampleTable;

/// The launches of one kernel that a settled runtime treats alike.
struct Cell {
  /// With `index_type`, its kind of launch. Each is empty if missing.
  std::string context;
  std::string index_type;
  unsigned size_class = 0;
  double num_indices = 0; ///< The geometric mean of its samples.
};

/// One sample.
struct Timing {
  std::uint32_t row = 0;     ///< In the table.
  std::uint32_t run = 0;     ///< Numbered by content, unlike the table's runs.
  std::uint32_t cell = 0;    ///< Index into Kernel::cells.
  std::uint32_t variant = 0; ///< Index into Kernel::variants.
  double launches = 0;
  /// As if at its cell's size, and in a run of the usual speed.
  double nanoseconds = 0;
};

/// Always in the order of cell, variant, run and time since the start.
using Timings = std::vector<Timing>;

/// A kernel with one body, or a FunctionSet.
struct Kernel {
  runtime::Subject subject;
  std::vector<std::string> variants; ///< Sorted.
  std::vector<Cell> cells;           ///< By kind of launch, then size.
  Timings timings;

  bool has_instructions() const { return !subject.instructions.empty(); }
  /// Compares any two things that have a `cell`.
  auto same_kind() const {
    return [this](const auto &a, const auto &b) {
      return cells[a.cell].context == cells[b.cell].context &&
             cells[a.cell].index_type == cells[b.cell].index_type;
    };
  }
};

struct Dataset {
  SampleTable table;
  std::string machine;
  std::vector<Kernel> kernels; ///< By id, then body hash.
  std::uint32_t run_count = 0;
  std::size_t sample_count = 0; ///< Of `kernels`.
  /// Files left out, because another holds the same run.
  std::vector<std::string> copies;
};

/// Reads folders and files, and shows progress. Throws std::runtime_error.
SampleTable load_samples(const std::vector<std::string> &paths);

/// The samples of one machine. `machine` is its key or a part of that, and may
/// be empty if there is only one. Throws std::runtime_error.
Dataset make_dataset(SampleTable samples, const std::string &machine = {});

// Two stages of that, in runs.cpp and normalisation.cpp.

/// Sets `machine`, `run_count` and `copies`. Returns, for each of the table's
/// runs, its place in an order that depends only on content. Copies and runs of
/// other machines have none.
std::vector<std::optional<std::uint32_t>>
choose_runs(Dataset &dataset, const std::string &machine);

/// Sets each cell's size, and scales each time to that size and to a run of the
/// usual speed. Otherwise the variant that drew the smaller launches of a
/// class, or more of a quiet run, would win. A cold first launch takes the
/// time of the second.
void normalise_times(const SampleTable &table, Kernel &kernel);

inline bool same_cell(const Timing &a, const Timing &b) {
  return a.cell == b.cell;
}

inline bool same_cell_and_variant(const Timing &a, const Timing &b) {
  return a.cell == b.cell && a.variant == b.variant;
}

} // namespace apollo::tune
