// Joins what the ranks of a job have found.
#pragma once

#include "store/history_store.hpp"
#include "store/sample_table.hpp"

namespace apollo::runtime {

/// Unlike Record::absorb(), it takes neither for the later one. Only ratios
/// count, because one rank's data or neighbours may slow all that it runs.
void pool(Record &known, const Record &more);

/// Records meet only if their machine, subject and problem are all equal.
void pool(RecordsByMachine &known, const RecordsByMachine &more);

/// In order of time, and within the number of rows that one process would keep.
/// Ranks of one machine key and mode count as one run.
void pool(SampleTable &known, const SampleTable &more);

} // namespace apollo::runtime
