#pragma once

#include "store/files.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// Streams the rows of a CSV file (RFC 4180) as spreadsheets save it: with or
/// without a byte order mark, with any line end, and with commas, semicolons
/// or tabs between the cells.
class CsvReader {
public:
  static constexpr std::size_t most_cells = 4096;
  static constexpr std::size_t most_row_bytes = std::size_t{16} << 20U;

  CsvReader(const std::string &path, std::uint64_t most_bytes);

  /// Moves to the next row that is not blank. False at the end.
  bool next();
  /// Without their quotes, and valid until next().
  const std::vector<std::string_view> &cells() const { return row; }
  /// Where this row starts.
  std::size_t line() const { return row_line; }
  const std::string &path() const { return file_name; }
  char separator() const { return delimiter; }
  std::uint64_t bytes_read() const { return offset + start; }

  [[noreturn]] void reject(const std::string &cause) const {
    throw StoreError(file_name, row_line, cause);
  }

private:
  void refill();
  bool split_row();
  const char *take_quoted(const char *quote);
  const char *take_plain(const char *first);
  void unescape_cells();
  bool is_exhausted() const { return offset + filled == file.size(); }

  std::string file_name;
  InputFile file;
  /// A newline follows the `filled` bytes, to end every scan.
  std::string buffer;
  std::uint64_t offset = 0; ///< Of the buffer in the file.
  std::size_t start = 0;
  std::size_t filled = 0;
  char delimiter = ',';
  bool has_returns = false;
  std::size_t row_line = 1;
  std::size_t next_line = 1;
  std::vector<std::string_view> row;
  std::vector<std::size_t> quoted; ///< Indices into `row`.
};

} // namespace apollo::runtime
