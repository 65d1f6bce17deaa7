// The features of a launch that a tree may test.
#pragma once

#include "store/loaded_model.hpp"
#include "store/sample_table.hpp"

#include <apollo/detail/routes.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace apollo::tune {

/// An empty launch belongs to the first class.
unsigned class_of(std::uint64_t num_indices);
using detail::smallest_in_class;

/// A column of the samples, or `work`: the least size in the launch's class
/// times `op.func_size`. Any other name is always missing.
class Feature {
public:
  Feature(const runtime::SampleTable &table, std::string name);

  const std::string &name() const { return title; }
  runtime::FeatureView at(std::size_t row) const;

private:
  const runtime::SampleTable *table;
  std::string title;
  const runtime::FeatureColumn *column = nullptr;
};

/// What the runtime would decide for a sample's launch.
class SampleDecider {
public:
  SampleDecider(const runtime::SampleTable &table, runtime::Tree fitted);

  const std::vector<Feature> &features() const { return inputs; }
  /// The one of features() that is `swapped`, if any, comes from `other_row`.
  runtime::Decision decide(std::size_t row, const Feature *swapped = nullptr,
                           std::size_t other_row = 0);

private:
  runtime::Decider tree;
  std::vector<Feature> inputs;
  std::vector<runtime::FeatureView> values;
};

} // namespace apollo::tune
