// Timed launches and their features, in memory.
#pragma once

#include "support/feature_values.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace apollo::runtime {

/// Stands for a text in one SampleTable. Equal texts have equal codes.
using TextCode = std::uint32_t;
inline constexpr TextCode missing_text = 0;

/// Where samples come from: one process, and so one file.
struct SampleRun {
  std::string machine;
  std::string mode;
  std::string file; ///< Set by the reader.
};

/// A kernel with one body, or a FunctionSet.
struct Subject {
  std::string kernel;
  std::string body_hash;
  std::string location;
  std::string func;
  std::string default_variant;
  /// By column name, `op.NAME`. Those that are zero are left out.
  std::map<std::string, double, std::less<>> instructions;

  /// Zero if left out, but missing if the subject has no instructions at all.
  double instruction(std::string_view name) const;
};

/// What every row has.
struct Sample {
  std::uint32_t run = 0;     ///< Index into runs().
  std::uint32_t subject = 0; ///< Index into subjects().
  TextCode variant = missing_text;
  std::uint64_t num_indices = 0;
  std::uint64_t nanoseconds = 0;
  std::uint64_t launches = 1;
  std::uint64_t elapsed_ns = 0;
};

/// Whether a name is `index_type`, `context` or `text.NAME`.
bool is_text_column(std::string_view name);
/// Whether a name is `stride`, `num_segments` or `app.NAME`.
bool is_number_column(std::string_view name);
/// Whether a name is that of a number column, `num_indices` or `op.NAME`.
bool is_number_feature(std::string_view name);

/// A launch or application feature.
class FeatureColumn {
public:
  const std::string &name() const { return title; }
  bool is_text() const { return holds_text; }

  /// NaN if missing.
  double number(std::size_t row) const {
    return row < numbers.size() ? numbers[row] : missing_number;
  }
  TextCode text(std::size_t row) const {
    return row < texts.size() ? texts[row] : missing_text;
  }

private:
  friend class SampleTable;
  std::string title;
  bool holds_text = false;
  // These end at the last row that has a value.
  std::vector<double> numbers;
  std::vector<TextCode> texts;
};

/// All text goes in through storable_text(). Not synchronised.
class SampleTable {
public:
  static constexpr std::size_t most_columns = 1024;

  std::size_t size() const { return rows.size(); }
  const std::vector<Sample> &samples() const { return rows; }
  const std::vector<SampleRun> &runs() const { return all_runs; }
  const std::vector<Subject> &subjects() const { return all_subjects; }
  /// Of all subjects.
  std::set<std::string> instruction_names() const;
  const std::vector<FeatureColumn> &columns() const { return features; }
  std::optional<std::size_t> find_column(std::string_view name) const;
  /// Indices into columns(), in an order that no file's layout affects.
  const std::map<std::string, std::size_t, std::less<>> &
  columns_by_name() const {
    return column_indices;
  }
  FeatureView value(const FeatureColumn &column, std::size_t row) const;
  /// Empty for `missing_text`.
  const std::string &text(TextCode code) const { return texts[code]; }
  /// One more than the largest code.
  std::size_t text_count() const { return texts.size(); }

  std::uint32_t add_run(SampleRun run);
  /// The first subject with this kernel and body hash stands for all.
  std::uint32_t add_subject(const Subject &subject);
  /// Finds or adds a column. Empty if the name is neither a text nor a number
  /// column's, or there are `most_columns` already.
  std::optional<std::size_t> add_column(std::string_view name);
  TextCode intern(std::string_view text);

  /// Adds a row whose features are all missing.
  void append(const Sample &sample) { rows.push_back(sample); }
  /// These set a feature of the last row. A number that is not finite is
  /// missing.
  void set_number(std::size_t column, double value);
  void set_text(std::size_t column, TextCode value);
  /// Adds the column if need be, unless the value is missing.
  void set(std::string_view column, FeatureView value);

  /// Halves the fullest groups (of one run, subject, size class and variant),
  /// again and again, until at most `most_rows` are left or each group has
  /// one. Of neighbours that merge one stays, with the launches of all. Row
  /// numbers and text codes change; other indices do not.
  void thin(std::size_t most_rows);

private:
  void drop_unused_texts();

  std::vector<Sample> rows;
  std::vector<SampleRun> all_runs;
  std::vector<Subject> all_subjects;
  std::vector<FeatureColumn> features;
  std::deque<std::string> texts{std::string()};
  /// By hash, so that a copy of the table refers to nothing of the original.
  std::unordered_multimap<std::size_t, TextCode> codes;
  std::map<std::tuple<std::string, std::string>, std::uint32_t, std::less<>>
      subject_indices;
  std::map<std::string, std::size_t, std::less<>> column_indices;
};

} // namespace apollo::runtime
