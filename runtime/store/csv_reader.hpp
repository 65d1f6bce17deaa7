#pragma once

#include "store/files.hpp"

#include <csv.h>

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
  static constexpr std::size_t chunk_bytes = std::size_t{64} << 10U;
  static constexpr std::size_t most_row_bytes = std::size_t{16} << 20U;

  CsvReader(const std::string &path, std::uint64_t most_bytes);
  ~CsvReader() { csv_free(&parser); }

  /// Moves to the next row that is not blank. False at the end.
  bool next();
  /// Without their quotes, and valid until next().
  const std::vector<std::string_view> &cells() const { return row; }
  /// Where this row starts.
  std::size_t line() const { return row_line; }
  const std::string &path() const { return file_name; }
  char separator() const { return static_cast<char>(parser.delim_char); }
  std::uint64_t bytes_read() const { return offset - unparsed.size(); }

  [[noreturn]] void reject(const std::string &cause) const {
    throw StoreError(file_name, row_line, cause);
  }

private:
  bool refill();
  bool read_row();
  void parse_line_end();
  void parse_within_line();
  void set_verbatim(bool verbatim);
  std::size_t parse(std::string_view piece);

  std::string file_name;
  InputFile file;
  csv_parser parser{};
  std::string chunk = std::string(chunk_bytes, '\0');
  std::string_view unparsed; ///< The rest of `chunk`.
  std::uint64_t offset = 0;  ///< Of the end of `chunk` in the file.
  bool is_verbatim = false;
  bool has_returns = false;
  bool is_row_complete = false;
  std::size_t row_line = 1;
  std::size_t next_line = 1;
  std::string row_text;
  std::vector<std::size_t> cell_sizes;
  std::vector<std::string_view> row;
};

} // namespace apollo::runtime
