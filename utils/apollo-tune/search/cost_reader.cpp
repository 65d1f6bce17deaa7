#include "search/cost_reader.hpp"

#include "store/files.hpp"
#include "store/text.hpp"

#include <array>
#include <cctype>
#include <limits>
#include <regex>
#include <stdexcept>
#include <vector>

namespace apollo::tune {
namespace {

constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;

CostOrCause number_in(std::string_view text) {
  text = runtime::trimmed(text);
  if (const auto number = runtime::parse_number(text))
    return *number;
  return runtime::excerpt(text) + " is not a number";
}

/// Whether the number in `line` starts before `group`. Marks that may as well
/// be separators count only if the pattern says nothing about them.
bool cuts_start(const std::string &line, regmatch_t whole, regmatch_t group) {
  static const std::regex before_sign(R"(\d[eEdD]$)");
  static const std::regex before_digits(R"(\d(\.|[eEdD][+-])?$)");
  static const std::regex ambiguous(R"((\d[,eE]|(^|[ \t=:(])[-.])$)");
  const auto start = line.begin() + group.rm_so;
  const auto follows = [&](const std::regex &text) {
    return std::regex_search(start - std::min(group.rm_so, 3), start, text);
  };
  if (*start == '+' || *start == '-')
    return follows(before_sign);
  return follows(before_digits) ||
         (group.rm_so == whole.rm_so && follows(ambiguous));
}

/// Whether it goes on after `group`, as 1.5e-3 and 1,5 do for `[0-9.]+`.
bool cuts_end(const std::string &line, regmatch_t whole, regmatch_t group) {
  static const std::regex goes_on(R"(^\d([.,eE]|[eEdD][+-])?\d)");
  return group.rm_eo == whole.rm_eo &&
         std::regex_search(line.substr(group.rm_eo - 1, 4), goes_on);
}

} // namespace

CostPattern::CostPattern(const std::string &text) : written(text) {
  // The C library would take these for plain letters.
  for (std::size_t at = 0; (at = text.find('\\', at)) < text.size() - 1;
       at += 2)
    if (std::isalpha(static_cast<unsigned char>(text[at + 1])) != 0 &&
        std::string_view("sSwWbB").find(text[at + 1]) == std::string::npos)
      throw std::invalid_argument(
          text.substr(at, 2) +
          " is not in POSIX's syntax; a digit is [0-9], and a space \\\\s");
  auto regex = std::make_unique<regex_t>();
  if (const int error = ::regcomp(regex.get(), text.c_str(), REG_EXTENDED)) {
    std::array<char, 200> cause{};
    ::regerror(error, regex.get(), cause.data(), cause.size());
    throw std::invalid_argument(cause.data());
  }
  compiled.reset(regex.release(), [](regex_t *used) {
    ::regfree(used);
    delete used;
  });
}

std::optional<CostOrCause> CostPattern::apply(const std::string &line) const {
  std::array<regmatch_t, 2> matches{};
  if (::regexec(compiled.get(), line.c_str(), matches.size(), matches.data(),
                0) != 0)
    return std::nullopt;
  const regmatch_t group = matches[compiled->re_nsub > 0 ? 1 : 0];
  if (group.rm_so < 0)
    return std::nullopt;
  const std::string taken =
      line.substr(static_cast<std::size_t>(group.rm_so),
                  static_cast<std::size_t>(group.rm_eo - group.rm_so));
  const bool is_cut =
      runtime::parse_number(taken) && (cuts_start(line, matches[0], group) ||
                                       cuts_end(line, matches[0], group));
  if (is_cut)
    return "the pattern takes " + runtime::excerpt(taken) +
           ", only a part of the number in " + runtime::excerpt(line);
  return number_in(taken);
}

void CostReader::feed(std::string_view piece) {
  for (const char byte : piece) {
    if (byte == '\n' || byte == '\r' || byte == '\0')
      end_line();
    else if (line.size() < max_line_bytes)
      line += byte;
    else
      is_too_long = true;
  }
}

void CostReader::end_line() {
  if (!runtime::trimmed(line).empty()) {
    if (auto cost = pattern ? pattern->apply(line) : number_in(line))
      found = is_too_long ? CostOrCause("its line is too long") : *cost;
  }
  line.clear();
  is_too_long = false;
}

CostOrCause CostReader::finish(const std::string &place) {
  end_line();
  if (!found)
    return pattern ? "no line of " + place + " matches the pattern"
                   : place + " is empty";
  if (const auto *cause = std::get_if<std::string>(&*found))
    return "no cost in " + place + ": " + *cause;
  return *found;
}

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
