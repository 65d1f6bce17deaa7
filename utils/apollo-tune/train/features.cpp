#include "train/features.hpp"

#include <algorithm>
#include <utility>

namespace apollo::tune {

unsigned class_of(std::uint64_t num_indices) {
  return detail::size_class(std::max<std::uint64_t>(num_indices, 1));
}

Feature::Feature(const runtime::SampleTable &table, std::string name)
    : table(&table), title(std::move(name)) {
  if (const auto index = table.find_column(title))
    column = &table.columns()[*index];
}

runtime::FeatureView Feature::at(std::size_t row) const {
  if (column != nullptr)
    return table->value(*column, row);
  const runtime::Sample &sample = table->samples()[row];
  const runtime::Subject &subject = table->subjects()[sample.subject];
  if (title == "num_indices")
    return {static_cast<double>(sample.num_indices)};
  if (title == "work")
    return {
        static_cast<double>(smallest_in_class(class_of(sample.num_indices))) *
        subject.instruction("op.func_size")};
  return {runtime::starts_with(title, "op.") ? subject.instruction(title)
                                             : runtime::missing_number};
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
