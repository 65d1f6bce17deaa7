#include "store/csv_reader.hpp"

#include "store/csv_text.hpp"
#include "store/text.hpp"

#include <algorithm>
#include <cstring>

namespace apollo::runtime {
namespace {

constexpr std::size_t first_chunk_bytes = 1024;
constexpr std::size_t usual_chunk_bytes = std::size_t{256} << 10U;

bool ends_line(char character) {
  return character == '\n' || character == '\r';
}

/// The commonest outside of quotes, in the first line that has any.
char find_separator(std::string_view text) {
  constexpr std::string_view candidates = ",;\t";
  std::size_t counts[candidates.size()] = {};
  bool is_quoted = false;
  bool has_any = false;
  for (const char character : text) {
    is_quoted ^= character == '"';
    if (is_quoted)
      continue;
    if (has_any && ends_line(character))
      break;
    if (const auto index = candidates.find(character); index != text.npos) {
      ++counts[index];
      has_any = true;
    }
  }
  return candidates[std::max_element(counts, std::end(counts)) - counts];
}

const char *objection_to_start(std::string_view text) {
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
  const std::string_view text(buffer.data(), filled);
  if (const char *objection = objection_to_start(text))
    reject(objection);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(text, byte_order_mark))
    start = byte_order_mark.size();
  delimiter = find_separator(text);
}

void CsvReader::refill() {
  const std::size_t held = filled - start;
  if (held >= most_row_bytes)
    reject("a row of more than " + std::to_string(most_row_bytes) +
           " bytes, or a quote that is never closed");
  std::memmove(buffer.data(), buffer.data() + start, held);
  offset += start;
  start = 0;
  const std::size_t usual =
      std::clamp(2 * filled, first_chunk_bytes, usual_chunk_bytes);
  const std::size_t capacity = std::clamp(2 * held, usual, most_row_bytes);
  buffer.resize(capacity + 1);
  filled = held + file.read(buffer.data() + held, capacity - held);
  buffer[filled] = '\n';
}

bool CsvReader::next() {
  while (start < filled || !is_exhausted()) {
    row_line = next_line;
    if (!split_row())
      refill();
    else if (std::any_of(row.begin(), row.end(), [](std::string_view cell) {
               return !trim_cell(cell).empty();
             }))
      return true;
  }
  return false;
}

// These two add a cell, and return where it ends.

const char *CsvReader::take_plain(const char *first) {
  const char separator = delimiter;
  const char *at = first;
  while (*at != separator && !ends_line(*at))
    ++at;
  row.emplace_back(first, at - first);
  return at;
}

const char *CsvReader::take_quoted(const char *quote) {
  const char *end = buffer.data() + filled;
  const char *at = std::find(quote + 1, end, '"');
  while (at != end && at[1] == '"')
    at = std::find(at + 2, end, '"');
  if (at == end) {
    if (is_exhausted())
      reject("a quote is never closed");
    return end;
  }
  quoted.push_back(row.size());
  row.emplace_back(quote + 1, at - quote - 1);
  for (++at; *at == ' ';)
    ++at;
  if (*at != delimiter && !ends_line(*at))
    reject("text follows the closing quote of " + excerpt(row.back()));
  return at;
}

/// False if the buffer ends too soon to tell where the row does.
bool CsvReader::split_row() {
  row.clear();
  quoted.clear();
  const char *end = buffer.data() + filled;
  const char *at = buffer.data() + start;
  for (;; ++at) {
    if (row.size() == most_cells)
      reject("more than " + std::to_string(most_cells) + " cells in a row");
    const char *first = at;
    while (*first == ' ')
      ++first;
    at = *first == '"' ? take_quoted(first) : take_plain(at);
    if (*at != delimiter)
      break;
  }
  if (end - at < 2 && !is_exhausted())
    return false;

  if (at != end) {
    has_returns |= *at == '\r';
    at += at[0] == '\r' && at[1] == '\n' && at + 1 != end ? 2 : 1;
  } else if (!has_returns && row.size() > 1) {
    // A number cut in two would still be a number. The spreadsheets that
    // leave out the last line end are those that write CRLF.
    reject("the last line has no end, so the file may be cut short; if it is "
           "whole, add a line break");
  }
  start = at - buffer.data();
  ++next_line;
  unescape_cells();
  return true;
}

/// In place: a doubled quote becomes one, and any line end a newline.
void CsvReader::unescape_cells() {
  for (const std::size_t index : quoted) {
    const std::string_view cell = row[index];
    char *const first = buffer.data() + (cell.data() - buffer.data());
    char *out = first;
    for (std::size_t in = 0; in < cell.size(); ++in) {
      const char character = cell[in];
      if (character == '"' || (character == '\r' && first[in + 1] == '\n'))
        ++in;
      next_line += ends_line(character) ? 1 : 0;
      *out++ = character == '\r' ? '\n' : character;
    }
    row[index] = std::string_view(first, out - first);
  }
}

} // namespace apollo::runtime
