// Joins the samples of a job's ranks, in order of time, and within the number
// of rows that one process would keep. Ranks of one machine key and mode count
// as one run.
#pragma once

#include "session/packet.hpp"

#include <string>
#include <string_view>

namespace apollo::runtime {

class SamplePool {
public:
  void add(const SampleTable &more);
  const SampleTable &table() const { return samples; }

  void add_packet(std::string_view packet) { add(unpack<SampleTable>(packet)); }
  std::string packet() const { return pack(samples); }

private:
  SampleTable samples;
};

} // namespace apollo::runtime
