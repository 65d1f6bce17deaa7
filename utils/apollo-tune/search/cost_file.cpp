#include "search/cost_file.hpp"

#include "store/files.hpp"

#include <limits>
#include <vector>

namespace apollo::tune {

CostFile::CostFile(std::string name) : path(std::move(name)) {
  // Some file systems keep whole seconds, and a run may take less.
  std::error_code ignored;
  if (const auto time = last_written())
    std::filesystem::last_write_time(path, *time - std::chrono::seconds(2),
                                     ignored);
  before = last_written();
}

std::optional<std::filesystem::file_time_type> CostFile::last_written() const {
  std::error_code error;
  const auto time = std::filesystem::last_write_time(path, error);
  return error ? std::nullopt : std::optional(time);
}

CostOrCause CostFile::read(CostReader &reader) const {
  if (last_written() == before)
    return "it did not write " + path;
  try {
    runtime::InputFile file(path, std::numeric_limits<std::uint64_t>::max());
    std::vector<char> buffer(std::size_t{1} << 16U);
    while (const std::size_t count = file.read(buffer.data(), buffer.size()))
      reader.feed({buffer.data(), count});
  } catch (const runtime::StoreError &error) {
    return error.what();
  }
  return reader.finish(path);
}

} // namespace apollo::tune
