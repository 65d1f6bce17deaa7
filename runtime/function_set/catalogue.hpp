// A function set's alternatives, as the application named them.
#pragma once

#include "support/feature_values.hpp"
#include "tuning/search/space.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace apollo::runtime {

/// Throws std::invalid_argument unless the name can be stored as it is.
void check_name(const char *of_what, const std::string &name);

class Catalogue {
public:
  using Attributes = std::map<std::string, FeatureValue>;

  /// Throws std::invalid_argument, and then changes nothing.
  void add(const std::string &name, Attributes attributes);

  const std::vector<std::string> &names() const { return in_order; }
  /// Changes with any name or attribute, but not with their order.
  std::string signature() const;

  /// Numbers are sorted, and texts keep their order. To lack an attribute is
  /// its first value. A last attribute, which has no name, tells alternatives
  /// apart that are otherwise equal.
  Space space() const;

private:
  std::vector<std::string> in_order;
  std::map<std::string, Attributes> by_name;
};

} // namespace apollo::runtime
