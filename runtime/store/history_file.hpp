// The content of a history file. Every failure is a StoreError.
#pragma once

#include "tuning/record.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace apollo::runtime {

inline constexpr std::size_t most_records_per_subject = 512;
inline constexpr std::size_t most_timings_per_record = 32;
inline constexpr std::size_t most_coordinates = 64;
inline constexpr std::size_t most_history_bytes = std::size_t{10} << 20U;

/// What is tuned. Records of another version, such as a kernel's earlier body,
/// are not used.
struct SubjectKey {
  std::string id;
  std::string version;

  bool operator<(const SubjectKey &other) const {
    return std::tie(id, version) < std::tie(other.id, other.version);
  }
};

struct StoredSubject {
  SubjectKey key;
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
