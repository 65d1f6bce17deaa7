// A table is thinned many times in a long run. Merging plain pairs each time
// would leave one row for most of the run and many for its last moments, so
// neighbours merge into blocks of about equal launches instead.
#include "store/sample_table.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <queue>
#include <random>

namespace apollo::runtime {
namespace {

struct RowGroup {
  std::vector<std::size_t> rows;
  std::size_t allowance = 0;
};

std::vector<RowGroup> group_rows(const std::vector<Sample> &samples) {
  using Key = std::tuple<std::uint32_t, std::uint32_t, unsigned, TextCode>;
  std::map<Key, std::size_t> indices;
  std::vector<RowGroup> groups;
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const Sample &sample = samples[row];
    const Key key{
        sample.run, sample.subject,
        detail::size_class(std::max<std::uint64_t>(sample.num_indices, 1)),
        sample.variant};
    const auto [entry, is_new] = indices.try_emplace(key, groups.size());
    RowGroup &group = is_new ? groups.emplace_back() : groups[entry->second];
    group.rows.push_back(row);
    ++group.allowance;
  }
  return groups;
}

void halve_fullest(std::vector<RowGroup> &groups, std::size_t rows,
                   std::size_t most_rows) {
  std::priority_queue<std::pair<std::size_t, std::size_t>> fullest;
  for (std::size_t index = 0; index < groups.size(); ++index)
    fullest.emplace(groups[index].allowance, index);
  while (rows > most_rows && fullest.top().first > 1) {
    const auto [allowance, index] = fullest.top();
    fullest.pop();
    rows -= allowance / 2;
    groups[index].allowance -= allowance / 2;
    fullest.emplace(groups[index].allowance, index);
  }
}

/// A row that is heavier than the capacity has a block to itself.
bool fits_block(std::uint64_t held, std::uint64_t launches,
                std::uint64_t capacity) {
  return held <= capacity && launches <= capacity - held;
}

/// The fewest launches to a block that keep a group within its allowance.
std::uint64_t block_capacity(const RowGroup &group,
                             const std::vector<Sample> &samples) {
  const auto suffices = [&](std::uint64_t capacity) {
    std::size_t blocks = 0;
    std::uint64_t held = 0;
    for (const std::size_t row : group.rows) {
      if (blocks == 0 || !fits_block(held, samples[row].launches, capacity)) {
        ++blocks;
        held = 0;
      }
      held += samples[row].launches;
    }
    return blocks <= group.allowance;
  };
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  for (const std::size_t row : group.rows)
    high += samples[row].launches;
  while (low < high) {
    const std::uint64_t middle = low + ((high - low) / 2);
    if (suffices(middle))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

/// A row survives by its share of the block's launches. Any fixed choice would
/// favour cold first launches, or fall in step with the application's cycles.
void merge_neighbours(const RowGroup &group, std::vector<Sample> &samples,
                      std::vector<bool> &kept, std::mt19937_64 &random) {
  const std::uint64_t capacity = block_capacity(group, samples);
  std::size_t survivor = group.rows.front();
  for (std::size_t index = 1; index < group.rows.size(); ++index) {
    std::size_t row = group.rows[index];
    const std::uint64_t launches = samples[row].launches;
    if (!fits_block(samples[survivor].launches, launches, capacity)) {
      survivor = row;
      continue;
    }
    const std::uint64_t total = samples[survivor].launches + launches;
    if (launches != 0 && random() % total < launches)
      std::swap(survivor, row);
    kept[row] = false;
    samples[survivor].launches = total;
  }
}

template <class Value>
void keep_values(std::vector<Value> &values, const std::vector<bool> &kept) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < values.size(); ++row)
    if (kept[row])
      values[count++] = values[row];
  values.resize(count);
}

} // namespace

void SampleTable::thin(std::size_t most_rows) {
  if (rows.size() <= most_rows)
    return;
  std::vector<RowGroup> groups = group_rows(rows);
  halve_fullest(groups, rows.size(), most_rows);

  std::vector<bool> kept(rows.size(), true);
  std::mt19937_64 random(rows.back().elapsed_ns);
  for (const RowGroup &group : groups)
    if (group.allowance < group.rows.size())
      merge_neighbours(group, rows, kept, random);
  keep_values(rows, kept);
  for (FeatureColumn &column : features) {
    keep_values(column.numbers, kept);
    keep_values(column.texts, kept);
  }
  drop_unused_texts();
}

// Or a text feature that is new at each launch would grow without bound.
void SampleTable::drop_unused_texts() {
  std::deque<std::string> old_texts{std::string()};
  old_texts.swap(texts);
  codes.clear();
  std::vector<TextCode> new_codes(old_texts.size(), missing_text);
  const auto renew = [&](TextCode &code) {
    if (code != missing_text && new_codes[code] == missing_text)
      new_codes[code] = intern(old_texts[code]);
    code = new_codes[code];
  };
  for (Sample &sample : rows)
    renew(sample.variant);
  for (FeatureColumn &column : features)
    std::for_each(column.texts.begin(), column.texts.end(), renew);
}

} // namespace apollo::runtime
