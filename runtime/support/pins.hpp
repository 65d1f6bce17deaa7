// APOLLO_VARIANT: variants for the kernels that patterns pick, and for the
// rest.
#pragma once

#include "support/variant.hpp"

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// Such as `file:src/eos.cpp`, `function:hydro::kick` and `name:flux`.
using Labels = std::set<std::string>;

struct Pin {
  /// As --apollo-include does, which the compiler checks with LLVM's globs.
  bool picks(const Labels &loop) const;

  std::string pattern;
  Variant variant;
};

struct Pins {
  /// Warns of each part that makes no sense, and leaves it out.
  static Pins parse(std::string_view setting);

  bool empty() const { return by_pattern.empty() && !for_others; }
  /// The first pattern that picks the loop decides.
  std::optional<Variant> variant_for(const Labels &loop) const;

  std::vector<Pin> by_pattern;
  std::optional<Variant> for_others;
};

} // namespace apollo::runtime
