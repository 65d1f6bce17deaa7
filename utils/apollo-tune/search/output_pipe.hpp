// One of a command's output streams, read as it comes in bounded memory.
#pragma once

#include "search/cost_reader.hpp"
#include "store/files.hpp"

namespace apollo::tune {

class OutputPipe {
public:
  /// `reader` gets all that comes, unless it is null.
  explicit OutputPipe(CostReader *reader);

  int read_end() const { return source.get(); }
  int write_end() const { return sink.get(); }

  /// Never waits. Returns whether there was anything.
  bool read_some();
  /// What the writers, which have ended, left in it.
  void drain();
  /// The start and the end of what came, on one line, to explain a failure.
  std::string summary() const;

private:
  CostReader *reader;
  runtime::Descriptor source;
  runtime::Descriptor sink;
  std::string head;
  std::string tail;
  bool has_gap = false;
};

} // namespace apollo::tune
