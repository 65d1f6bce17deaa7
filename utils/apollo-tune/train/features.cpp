#include "train/features.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <utility>

namespace apollo::tune {

unsigned class_of(std::uint64_t num_indices) {
  return detail::size_class(std::max<std::uint64_t>(num_indices, 1));
}

std::uint64_t least_size_in(unsigned size_class) {
  if (size_class < 2)
    return 1;
  return std::uint64_t{2 + (size_class % 2)} << ((size_class / 2) - 1);
}

Feature::Feature(const runtime::SampleTable &table, std::string name)
    : table(&table), title(std::move(name)) {
  if (title == "num_indices")
    source = Source::size;
  else if (title == "work")
    source = Source::work;
  else if (title.rfind("op.", 0) == 0)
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
    return {static_cast<double>(least_size_in(class_of(sample.num_indices))) *
            table->subjects()[sample.subject].instruction("op.func_size")};
  case Source::instruction:
    return {table->subjects()[sample.subject].instruction(title)};
  case Source::column:
    break;
  }
  runtime::FeatureView view;
  if (column == nullptr)
    return view;
  view.number = column->number(row);
  if (column->text(row) != runtime::missing_text)
    view.text = table->text(column->text(row)).c_str();
  return view;
}

SampleDecider::SampleDecider(const runtime::SampleTable &table,
                             const runtime::Decider &tree)
    : tree(&tree), values(tree.features().size()) {
  for (const std::string &name : tree.features())
    inputs.emplace_back(table, name);
}

void SampleDecider::load(std::size_t row) {
  for (std::size_t index = 0; index < inputs.size(); ++index)
    values[index] = inputs[index].at(row);
}

runtime::Decision SampleDecider::decide(std::size_t row) {
  load(row);
  return tree->decide(values.data());
}

runtime::Decision SampleDecider::decide(std::size_t row, std::size_t feature,
                                        std::size_t other_row) {
  load(row);
  values[feature] = inputs[feature].at(other_row);
  return tree->decide(values.data());
}

} // namespace apollo::tune
