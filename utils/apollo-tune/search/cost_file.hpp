// The file in which a run leaves its cost. An earlier run's must never be taken
// for it, and it is not for Apollo to delete.
#pragma once

#include "search/cost_reader.hpp"

#include <filesystem>

namespace apollo::tune {

class CostFile {
public:
  /// Before the run.
  explicit CostFile(std::string name);
  /// After it.
  CostOrCause read(CostReader &reader) const;

private:
  std::optional<std::filesystem::file_time_type> last_written() const;

  std::string path;
  std::optional<std::filesystem::file_time_type> before;
};

} // namespace apollo::tune
