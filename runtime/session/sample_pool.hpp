// Joins the samples of a job's ranks, in order of time, and within the number
// of rows that one process would keep. Ranks of one machine key and mode count
// as one run.
#pragma once

#include "store/sample_table.hpp"

#include <string>
#include <string_view>

namespace apollo::runtime {

class SamplePool {
public:
  void add(const SampleTable &more);
  const SampleTable &table() const { return samples; }

  void add_packet(std::string_view packet);
  std::string packet() const;

private:
  SampleTable samples;
};

} // namespace apollo::runtime
