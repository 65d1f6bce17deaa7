#pragma once

#include "store/history_file.hpp"
#include "store/sample_table.hpp"
#include "support/feature_values.hpp"
#include "tuning/cost_model.hpp"
#include "tuning/search/search.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

struct Alternative {
  std::string name;
  CostModel model = {};
};

/// A kernel in one context, or a function set.
struct Tunable {
  Subject subject;
  std::vector<Alternative> alternatives;
  /// What runs under APOLLO_MODE=off.
  std::size_t usual = 0;
  /// If set, nothing else runs.
  std::optional<std::size_t> forced;
  /// A guess at the seconds of work in one item.
  double seconds_per_item = 1e-9;

  /// Features that hold for every run, by column name.
  Features constant_features;
  /// Keeps this context's history apart from the subject's others.
  std::string tag;
  /// The alternative to run for a name that none has, if one is as good.
  std::function<std::optional<std::size_t>(std::string_view)> stand_in;

  struct Searched {
    Space space;
    SearchMethod method;
  };
  /// If set, it learns by a search of its attributes, and not by races.
  std::optional<Searched> searched;

  SubjectKey key() const { return {subject.kernel, subject.body_hash}; }
  /// For a name from a model or a history.
  std::optional<std::size_t> find(std::string_view name) const {
    for (std::size_t i = 0; i < alternatives.size(); ++i)
      if (alternatives[i].name == name)
        return i;
    return stand_in ? stand_in(name) : std::nullopt;
  }
};

/// One run.
struct LaunchFeatures {
  std::uint64_t size = 1; ///< At least 1.
  double stride = missing_number;
  double num_segments = missing_number;
  /// A run of more seconds is picked for by itself.
  double longest_granted = HUGE_VAL;
};

} // namespace apollo::runtime
