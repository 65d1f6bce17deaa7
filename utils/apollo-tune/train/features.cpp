#include "train/features.hpp"

#include <algorithm>
#include <utility>

namespace apollo::tune {

unsigned class_of(std::uint64_t num_indices) {
  return detail::size_class(std::max<std::uint64_t>(num_indices, 1));
}

Feature::Feature(const runtime::SampleTable &table, std::string name)
    : table(&table), title(std::move(name)) {
  if (title == "num_indices")
    source = Source::size;
  else if (title == "work")
    source = Source::work;
  else if (runtime::starts_with(title, "op."))
    source = Source::instruction;
  else if (const auto index = table.find_column(title))
    column = &table.columns()[*index];
}

runtime::FeatureView Feature::at(std::size_t row) const {
  const runtime::Sample &sample = table->samples()[row];
  switch (source) {
  case Source::size:
    return {static_cast<double>(sample.num_indices)};
  case Source::work:
    return {
        static_cast<double>(smallest_in_class(class_of(sample.num_indices))) *
        table->subjects()[sample.subject].instruction("op.func_size")};
  case Source::instruction:
    return {table->subjects()[sample.subject].instruction(title)};
  case Source::column:
    break;
  }
  return column != nullptr ? table->value(*column, row)
                           : runtime::FeatureView();
}

SampleDecider::SampleDecider(const runtime::SampleTable &table,
                             runtime::Tree fitted)
    : tree(std::move(fitted)) {
  for (const std::string &name : tree.features())
    inputs.emplace_back(table, name);
}

runtime::Decision SampleDecider::decide(std::size_t row, const Feature *swapped,
                                        std::size_t other_row) {
  values.clear();
  for (const Feature &input : inputs)
    values.push_back(input.at(&input == swapped ? other_row : row));
  return tree.decide(values.data());
}

} // namespace apollo::tune
