// Joins what the ranks of a job have found. Records meet only if their machine,
// subject, version and problem are all equal.
#pragma once

#include "session/packet.hpp"
#include "store/history_store.hpp"

#include <map>
#include <string>
#include <vector>

namespace apollo::runtime {

/// Unlike Record::absorb(), it takes neither for the later one. Only ratios
/// count, because one rank's data or neighbours may slow all that it runs.
void pool_record(Record &known, const Record &more);

class RecordPool {
public:
  void add(const std::vector<HistoryFile> &findings);
  /// One for each machine that was added, even if it has no subject.
  std::vector<HistoryFile> findings() const;

  void add_packet(std::string_view packet) {
    add(unpack<std::vector<HistoryFile>>(packet));
  }
  std::string packet() const { return pack(findings()); }

private:
  std::map<std::string, RecordIndex> machines;
};

} // namespace apollo::runtime
