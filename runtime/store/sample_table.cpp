#include "store/sample_table.hpp"

#include "store/text.hpp"

#include <cmath>

namespace apollo::runtime {

double Subject::instruction(std::string_view name) const {
  if (instructions.empty())
    return missing_number;
  const auto found = instructions.find(name);
  return found == instructions.end() ? 0 : found->second;
}

bool is_text_column(std::string_view name) {
  return name == "index_type" || name == "context" ||
         starts_with(name, "text.");
}

bool is_number_column(std::string_view name) {
  return name == "stride" || name == "num_segments" ||
         starts_with(name, "app.");
}

bool is_number_feature(std::string_view name) {
  return is_number_column(name) || name == "num_indices" ||
         starts_with(name, "op.");
}

std::uint32_t SampleTable::add_run(SampleRun run) {
  run.machine = storable_text(run.machine);
  run.mode = storable_text(run.mode);
  all_runs.push_back(std::move(run));
  return static_cast<std::uint32_t>(all_runs.size() - 1);
}

std::uint32_t SampleTable::add_subject(const Subject &subject) {
  if (const auto known =
          subject_indices.find(std::tie(subject.kernel, subject.body_hash));
      known != subject_indices.end())
    return known->second;
  Subject stored{
      storable_text(subject.kernel),          storable_text(subject.body_hash),
      storable_text(subject.location),        storable_text(subject.func),
      storable_text(subject.default_variant), {}};
  for (const auto &[name, count] : subject.instructions)
    if (count != 0 && std::isfinite(count))
      stored.instructions.emplace(
          storable_text(starts_with(name, "op.") ? name : "op." + name), count);
  const auto [entry, is_new] = subject_indices.try_emplace(
      {stored.kernel, stored.body_hash}, all_subjects.size());
  if (is_new)
    all_subjects.push_back(std::move(stored));
  return entry->second;
}

std::set<std::string> SampleTable::instruction_names() const {
  std::set<std::string> names;
  for (const Subject &subject : all_subjects)
    for (const auto &[name, count] : subject.instructions)
      names.insert(name);
  return names;
}

FeatureView SampleTable::value(const FeatureColumn &column,
                               std::size_t row) const {
  const TextCode code = column.text(row);
  return {column.number(row),
          code == missing_text ? nullptr : texts[code].c_str()};
}

std::optional<std::size_t>
SampleTable::find_column(std::string_view name) const {
  if (const auto found = column_indices.find(name);
      found != column_indices.end())
    return found->second;
  return is_storable(name) ? std::nullopt : find_column(storable_text(name));
}

std::optional<std::size_t> SampleTable::add_column(std::string_view name) {
  if (const auto found = find_column(name))
    return found;
  if (features.size() == most_columns ||
      (!is_text_column(name) && !is_number_column(name)))
    return std::nullopt;
  FeatureColumn &column = features.emplace_back();
  column.title = storable_text(name);
  column.holds_text = is_text_column(name);
  column_indices.emplace(column.title, features.size() - 1);
  return features.size() - 1;
}

TextCode SampleTable::intern(std::string_view text) {
  const std::size_t hash = std::hash<std::string_view>()(text);
  for (auto [entry, end] = codes.equal_range(hash); entry != end; ++entry)
    if (texts[entry->second] == text)
      return entry->second;
  if (!is_storable(text))
    return intern(storable_text(text));
  texts.emplace_back(text);
  return codes.emplace(hash, texts.size() - 1)->second;
}

void SampleTable::set_number(std::size_t column, double value) {
  std::vector<double> &numbers = features[column].numbers;
  numbers.resize(rows.size(), missing_number);
  numbers.back() = std::isfinite(value) ? value : missing_number;
}

void SampleTable::set_text(std::size_t column, TextCode value) {
  std::vector<TextCode> &values = features[column].texts;
  values.resize(rows.size(), missing_text);
  values.back() = value;
}

void SampleTable::set(std::string_view column, FeatureView value) {
  const auto index = value.is_set() ? add_column(column) : std::nullopt;
  if (index && value.text != nullptr)
    set_text(*index, intern(value.text));
  else if (index)
    set_number(*index, value.number);
}

} // namespace apollo::runtime
