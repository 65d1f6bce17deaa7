#include "store/csv_text.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace apollo::runtime {
namespace {

// What pandas reads as missing, infinite or boolean, and the booleans of
// spreadsheets in common languages.
constexpr std::string_view value_words[] = {
    "na",     "n/a",      "nan",       "nat",       "none", "null",
    "inf",    "infinity", "true",      "false",     "wahr", "falsch",
    "vrai",   "faux",     "verdadero", "falso",     "vero", "waar",
    "onwaar", "sant",     "falskt",    "verdadeiro"};

constexpr std::string_view month_names[] = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};

/// Signs of every kind (=, +, -, @, #, digits, currencies, their full-width
/// forms) are too many to list, so list what is harmless.
bool starts_like_a_word(std::string_view lower) {
  const auto lead = static_cast<unsigned char>(lower.front());
  const bool is_european_letter = lead >= 0xC3 && lead <= 0xD4;
  const bool is_east_asian_letter = lead >= 0xE4 && lead <= 0xED;
  return (lead >= 'a' && lead <= 'z') || lead == '_' || lead == '/' ||
         is_european_letter || is_east_asian_letter;
}

/// Such as `march1`, `sept-2` and `dec 25, 2026 1:00 pm`.
bool starts_like_a_date(std::string_view lower) {
  const std::size_t end = lower.find_first_of("0123456789 -/.,");
  const std::size_t next = lower.find_first_not_of(" -/.,", end);
  if (end < 3 || next == lower.npos || lower[next] < '0' || lower[next] > '9')
    return false;
  return std::any_of(std::begin(month_names), std::end(month_names),
                     [&](std::string_view month) {
                       return starts_with(month, lower.substr(0, end));
                     });
}

bool needs_apostrophe(std::string_view text) {
  if (text.empty() || text.find_last_of(" \t\n") == text.size() - 1)
    return true;
  const std::string lower = lower_case(text);
  return !starts_like_a_word(lower) || starts_like_a_date(lower) ||
         std::find(std::begin(value_words), std::end(value_words), lower) !=
             std::end(value_words);
}

} // namespace

std::string text_cell(std::string_view text) {
  std::string cell = (needs_apostrophe(text) ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;\t\n\"") == cell.npos)
    return cell;
  std::ostringstream quoted;
  quoted << std::quoted(cell, '"', '"');
  return quoted.str();
}

std::string_view cell_text(std::string_view cell) {
  const std::string_view text = trimmed(cell);
  return starts_with(text, "'") ? cell.substr(cell.find('\'') + 1) : text;
}

} // namespace apollo::runtime
