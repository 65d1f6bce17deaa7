// What a report says, as plain data.
#pragma once

#include "store/model.hpp"
#include "store/sample_table.hpp"
#include "train/containers.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace apollo::tune {

using LaunchesByVariant = std::map<std::string, double>;

/// The samples of one variant in one size class.
struct VariantTime {
  std::size_t samples = 0;
  double seconds_per_element = 0;
};

struct SizeFindings {
  std::uint64_t smallest = UINT64_MAX;
  std::uint64_t largest = 0;
  /// The size for which the times are given. At least one.
  double typical = 1;
  double launches = 0;
  std::map<std::string, VariantTime> timings;

  const std::pair<const std::string, VariantTime> &fastest() const {
    return min_by(timings,
                  [](auto &one) { return one.second.seconds_per_element; });
  }
};

/// The variant with most launches, in each slice of time and size class.
struct Timeline {
  double first_second = 0;
  double last_second = 0;
  /// The middle of each slice, and the typical size of the class.
  std::map<std::string, std::vector<std::pair<double, double>>> by_variant;
};

/// Chosen variants against the default. All times are estimates.
struct Choices {
  std::set<std::uint32_t> runs;
  LaunchesByVariant by_variant;
  Timeline timeline;
  double launches = 0;
  double seconds = 0; ///< Of the launches whose chosen variant was measured.
  /// The launches at sizes where both were measured, and their times.
  double compared = 0;
  double default_seconds = 0;
  double chosen_seconds = 0;

  double saved_seconds() const { return default_seconds - chosen_seconds; }
};

/// The two kinds of choices, which a report never adds up.
enum class ChoiceKind : std::uint8_t {
  tuned,     ///< What the tuner chose in tuning runs.
  predicted, ///< What the tree would choose for the launches of recording runs.
};

/// The launches of a kernel whose times can be compared: those of one body,
/// context and type of index.
struct KernelFindings {
  runtime::Subject subject;
  /// What sets it apart from other entries for the same kernel.
  std::string distinction;

  std::size_t samples = 0;
  std::map<unsigned, SizeFindings> sizes;

  /// In Findings::model. Null if that has none for the kernel.
  const runtime::Tree *tree = nullptr;
  std::string_view tree_origin; ///< A sentence.
  std::map<ChoiceKind, Choices> choices;
  /// Of both kinds of choices.
  double seconds = 0;
};

struct Findings {
  std::string directory;
  std::string machine;
  std::string model_file;
  std::unique_ptr<const runtime::Model> model;
  bool is_fitted = false;
  std::string contents; ///< "3 kernels, 1,200 samples from 2 runs".
  /// The most time first.
  std::vector<KernelFindings> kernels;
  /// The launches and the saving of all kernels.
  std::map<ChoiceKind, Choices> totals;
};

} // namespace apollo::tune
