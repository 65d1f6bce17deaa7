// The content of a history file. Every failure is a StoreError.
#pragma once

#include "tuning/record.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

inline constexpr std::size_t most_records_per_subject = 512;
inline constexpr std::size_t most_timings_per_record = 32;
inline constexpr std::size_t most_coordinates = 64;
inline constexpr std::size_t most_history_bytes = std::size_t{10} << 20U;

struct StoredSubject {
  std::string id;
  std::string version;
  std::vector<Record> records; ///< The latest first.
};

struct HistoryFile {
  std::string machine;
  std::vector<StoredSubject> subjects; ///< The latest first.
};

/// `file` is for messages.
HistoryFile parse_history(std::string_view json, const std::string &file);
/// Keeps to the limits above by leaving out the oldest records and the slowest
/// alternatives. Costs keep four digits.
std::string history_json(const HistoryFile &history, const std::string &file);

} // namespace apollo::runtime
