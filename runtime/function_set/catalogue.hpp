// A function set's alternatives, as the application named them.
#pragma once

#include "session/tunable.hpp"

#include <apollo/function_set.hpp>

#include <map>
#include <string>
#include <vector>

namespace apollo::runtime {

class Catalogue {
public:
  using Attributes = std::map<std::string, FeatureValue>;

  /// Both throw std::invalid_argument, and then change nothing.
  Catalogue(std::string name, TuningMethod method, std::string version);
  void add(const std::string &name, Attributes attributes);

  bool empty() const { return in_order.empty(); }
  /// It must not be empty.
  Tunable tunable() const;

  const std::string set_name;

private:
  /// Changes with any name or attribute, but not with their order.
  std::string signature() const;

  /// Numbers are sorted, and texts keep their order. To lack an attribute is
  /// its first value. A last attribute, which has no name, tells alternatives
  /// apart that are otherwise equal.
  Space space() const;

  TuningMethod method;
  std::string version;
  std::vector<std::string> in_order;
  std::map<std::string, Attributes> by_name;
};

} // namespace apollo::runtime
