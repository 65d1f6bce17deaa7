#include "require.hpp"
#include "store/files.hpp"
#include "store/sample_files.hpp"

#include <filesystem>
#include <fstream>

using namespace apollo::runtime;

namespace {

struct ScratchFile {
  ~ScratchFile() { std::remove(path.c_str()); }
  const std::string path =
      std::filesystem::temp_directory_path() / ("apollo-" + unique_token());
};

std::string written(const SampleTable &table, const std::string &path) {
  write_samples(table, path);
  return read_file(path, most_sample_file_bytes);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  static const ScratchFile file;
  std::ofstream(file.path).write(data, static_cast<std::streamsize>(size));
  SampleTable table;
  try {
    table = read_samples({file.path});
  } catch (const StoreError &error) {
    require(error.line > 0 && error.line <= size + 1, "an error has a line");
    require(is_storable(error.cause), "a message is printable");
    return 0;
  }
  const std::string csv = written(table, file.path);
  require(written(read_samples({file.path}), file.path) == csv,
          "what is written reads back the same");
  table.thin(table.size() / 2);
  return 0;
}
