#include "store/csv_reader.hpp"

#include "store/csv_text.hpp"
#include "store/text.hpp"

#include <algorithm>
#include <array>

namespace apollo::runtime {
namespace {

bool ends_line(char character) {
  return character == '\n' || character == '\r';
}

/// The commonest outside of quotes, in the first line that has more of one
/// than a title would.
char find_separator(std::string_view text) {
  constexpr std::string_view candidates = ",;\t";
  constexpr std::size_t most_in_title = 9;
  std::array<std::size_t, candidates.size()> counts{};
  bool is_quoted = false;
  for (const char character : text) {
    is_quoted = !ends_line(character) && is_quoted != (character == '"');
    if (const auto index = candidates.find(character); index != text.npos)
      counts[index] += is_quoted ? 0 : 1;
    if (!ends_line(character))
      continue;
    if (*std::max_element(counts.begin(), counts.end()) > most_in_title)
      break;
    counts = {};
  }
  return candidates[std::max_element(counts.begin(), counts.end()) -
                    counts.begin()];
}

/// What to say of a file that starts as another kind does, or null.
const char *describe_other_format(std::string_view text) {
  if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
    return "the file is UTF-16; save it as CSV in UTF-8";
  if (starts_with(text, "PK\x03\x04") || starts_with(text, "\xD0\xCF\x11\xE0"))
    return "the file is a workbook or an archive; save it as CSV in UTF-8";
  if (starts_with(text, "\x1F\x8B"))
    return "the file is compressed; unpack it with gunzip";
  if (text.substr(0, 16).find('\0') != text.npos)
    return "a zero byte: the file is damaged, or is not CSV in UTF-8";
  return nullptr;
}

} // namespace

CsvReader::CsvReader(const std::string &path, std::uint64_t most_bytes)
    : file_name(path), file(path, most_bytes) {
  refill();
  if (const char *cause = describe_other_format(unparsed))
    reject(cause);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(unparsed, byte_order_mark))
    unparsed.remove_prefix(byte_order_mark.size());
  csv_init(&parser, 0);
  csv_set_delim(&parser, find_separator(unparsed));
  csv_set_blk_size(&parser, chunk_bytes);
  set_verbatim(false);
}

bool CsvReader::refill() {
  unparsed = {chunk.data(), file.read(chunk.data(), chunk.size())};
  offset += unparsed.size();
  return !unparsed.empty();
}

bool CsvReader::next() {
  while (!unparsed.empty() || refill()) {
    const bool has_line_end = read_row();
    if (std::all_of(row.begin(), row.end(), is_blank_cell))
      continue;
    // A number cut in two would still be a number. The spreadsheets that
    // leave out the last line end are those that write CRLF.
    if (!has_line_end && !has_returns && row.size() > 1)
      reject("the last line has no end, so the file may be cut short; if it "
             "is whole, add a line break");
    return true;
  }
  return false;
}

/// False if the file ends before the line does.
bool CsvReader::read_row() {
  row_line = next_line;
  row_text.clear();
  cell_sizes.clear();
  is_row_complete = false;
  const std::uint64_t start = bytes_read();
  while (!is_row_complete && (!unparsed.empty() || refill())) {
    ends_line(unparsed.front()) ? parse_line_end() : parse_within_line();
    if (cell_sizes.size() > most_csv_cells)
      reject("more than " + std::to_string(most_csv_cells) + " cells in a row");
    if (bytes_read() - start > most_row_bytes)
      reject("a row of more than " + std::to_string(most_row_bytes) +
             " bytes, or a quote that is never closed");
  }
  const bool has_line_end = is_row_complete;
  if (!has_line_end)
    parse("\n");
  if (!is_row_complete)
    reject("a quote is never closed");

  row.clear();
  const char *cell = row_text.data();
  for (const std::size_t size : cell_sizes)
    row.emplace_back(std::exchange(cell, cell + size), size);
  return has_line_end;
}

/// Each kind of line end becomes a newline, in quoted text too.
void CsvReader::parse_line_end() {
  const bool is_return = unparsed.front() == '\r';
  unparsed.remove_prefix(1);
  if (is_return && (!unparsed.empty() || refill()) && unparsed.front() == '\n')
    unparsed.remove_prefix(1);
  has_returns |= is_return;
  ++next_line;
  parse("\n");
}

/// In a cell without quotes around it, the spaces after an apostrophe are
/// text, and so is a quote. The parser must be told before it comes to them.
void CsvReader::parse_within_line() {
  if (unparsed.front() == '\'' && parser.quoted == 0)
    set_verbatim(true);
  std::string_view piece = unparsed.substr(0, unparsed.find('\n'));
  piece = piece.substr(0, piece.find('\r'));
  if (!is_verbatim)
    piece = piece.substr(0, piece.find('\'', 1));
  else if (const auto end = piece.find(separator()); end != piece.npos)
    piece = piece.substr(0, end + 1);
  const std::size_t parsed = parse(piece);
  unparsed.remove_prefix(parsed);
  if (parsed == piece.size())
    return;
  if (csv_error(&parser) != CSV_EPARSE)
    reject(csv_strerror(csv_error(&parser)));
  if (parser.quoted != 0)
    reject("text follows a closing quote: " + excerpt(unparsed));
  set_verbatim(true);
}

/// Until the end of the cell, spaces and quotes are like any other character.
void CsvReader::set_verbatim(bool verbatim) {
  int (*const no_spaces)(unsigned char) = [](unsigned char) { return 0; };
  is_verbatim = verbatim;
  csv_set_opts(&parser, CSV_REPALL_NL | (verbatim ? 0 : CSV_STRICT));
  csv_set_space_func(&parser, verbatim ? no_spaces : nullptr);
}

std::size_t CsvReader::parse(std::string_view piece) {
  const auto end_cell = [](void *text, std::size_t size, void *data) {
    auto &reader = *static_cast<CsvReader *>(data);
    reader.row_text.append(static_cast<const char *>(text), size);
    reader.cell_sizes.push_back(size);
    if (reader.is_verbatim)
      reader.set_verbatim(false);
  };
  const auto end_row = [](int, void *data) {
    static_cast<CsvReader *>(data)->is_row_complete = true;
  };
  return csv_parse(&parser, piece.data(), piece.size(), end_cell, end_row,
                   this);
}

} // namespace apollo::runtime
