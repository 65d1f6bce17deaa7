#include "profile/profile_text.hpp"

#include "store/figures.hpp"
#include "store/text.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace apollo::runtime {
namespace {

/// After so many, loops below that share are summed in one row.
constexpr std::size_t rows_always_listed = 20;
constexpr double least_listed_share = 0.005;
constexpr std::size_t rows_with_choices = 5;
constexpr std::size_t narrowest_title = 20;

enum Column : std::uint8_t {
  title_column,
  share_column,
  time_column,
  launches_column,
  variant_column,
  moved_column,
  column_count
};
using Cells = std::array<std::string, column_count>;
using Widths = std::array<std::size_t, column_count>;

Cells time_cells(std::string title, double seconds, const Profile &profile) {
  return {std::move(title), percent(seconds / profile.seconds),
          duration_text(seconds)};
}

Cells cells_of(const LoopProfile &loop, const Profile &profile) {
  Cells cells = time_cells("", loop.seconds(), profile);
  cells[launches_column] = count_text(static_cast<double>(loop.launches()));
  cells[variant_column] = loop.variants.front().name;
  cells[moved_column] = loop.bytes_moved == 0
                            ? "-"
                            : bytes_text(static_cast<double>(loop.bytes_moved));
  return cells;
}

/// What the row does not tell.
std::string details_of(const LoopProfile &loop, bool shows_choices) {
  std::vector<std::string> details;
  if (loop.is_nested)
    details.emplace_back("inside another loop");
  const std::string choices = joined(loop.choices, "; ");
  const bool is_as_in_row =
      choices.find_first_of(",;") == std::string::npos &&
      starts_with(choices, loop.variants.front().name + ' ');
  if (shows_choices && !choices.empty() && !is_as_in_row)
    details.push_back("by trip count: " + choices);
  if (loop.extent_checks != 0)
    details.push_back(std::to_string(loop.extent_checks) + " extent checks");
  return joined(details, "; ");
}

std::string line_of(const Cells &cells, const Widths &widths) {
  std::string line;
  for (std::size_t i = 0; i < column_count; ++i) {
    const std::string gap(widths[i] - characters_in(cells[i]), ' ');
    line += "  " + (i == title_column || i == variant_column ? cells[i] + gap
                                                             : gap + cells[i]);
  }
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

Widths widths_of(const std::vector<Cells> &rows) {
  Widths widths{};
  for (const Cells &row : rows)
    for (std::size_t i = 0; i < column_count; ++i)
      widths[i] = std::max(widths[i], characters_in(row[i]));
  return widths;
}

} // namespace

std::size_t terminal_width() {
  constexpr std::size_t narrowest = 60;
  if (winsize size{};
      ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0)
    return std::max<std::size_t>(size.ws_col, narrowest);
  const char *columns = std::getenv("COLUMNS");
  return std::max(
      parsed<std::size_t>(columns != nullptr ? columns : "").value_or(100),
      narrowest);
}

std::string table_of(const Profile &profile, std::size_t width) {
  std::vector<Cells> rows{
      {"loop", "share", "time", "launches", "variant", "moved"}};
  std::size_t listed = 0;
  double unlisted_seconds = 0;
  for (const LoopProfile &loop : profile.loops) {
    if (listed >= rows_always_listed &&
        loop.seconds() < least_listed_share * profile.seconds) {
      unlisted_seconds += loop.seconds();
      continue;
    }
    rows.push_back(cells_of(loop, profile));
    ++listed;
  }
  if (const std::size_t more = profile.loops.size() - listed)
    rows.push_back(
        time_cells(std::to_string(more) + " more", unlisted_seconds, profile));
  rows.push_back(time_cells("outside tuned loops",
                            profile.seconds_outside_tuned_loops(), profile));

  // The titles get the room that the other columns leave.
  Widths widths = widths_of(rows);
  std::size_t others = 2;
  for (std::size_t i = title_column + 1; i < column_count; ++i)
    others += 2 + widths[i];
  const std::size_t room = std::max(width, others + narrowest_title) - others;
  for (std::size_t i = 0; i < listed; ++i)
    rows[i + 1][title_column] = profile.loops[i].title(room);
  widths = widths_of(rows);

  std::string text = "apollo: profile of " + duration_text(profile.seconds);
  if (profile.rank)
    text += ", on rank " + std::to_string(*profile.rank);
  text += '\n';
  for (std::size_t i = 0; i < rows.size(); ++i) {
    text += line_of(rows[i], widths);
    if (i != 0 && i <= listed)
      if (const std::string details =
              details_of(profile.loops[i - 1], i <= rows_with_choices);
          !details.empty())
        text += paragraph(details, width, 6, 2);
  }
  return text;
}

std::string hints_of(const Profile &profile, std::size_t width) {
  std::string text;
  for (const std::string &hint : profile.hints)
    text += paragraph("apollo: hint: " + hint, width, 0, 2);
  return text;
}

} // namespace apollo::runtime
