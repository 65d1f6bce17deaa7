// What the ranks of a job send to each other, as bytes. Never stored.
#pragma once

#include "store/history_store.hpp"
#include "store/sample_table.hpp"

#include <string>
#include <string_view>

namespace apollo::runtime {

/// What rank 0 tells all ranks.
struct JobHistories {
  RecordsByMachine stored; ///< Of machines that are new to the job.
  RecordsByMachine findings;
};

// `Value` is SampleTable, RecordsByMachine or JobHistories.

template <class Value> std::string pack(const Value &value);
/// Throws std::runtime_error for a packet of another version.
template <class Value> Value unpack(std::string_view packet);

} // namespace apollo::runtime
