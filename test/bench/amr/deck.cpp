#include "deck.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace amr {
namespace {

[[noreturn]] void refuse(const std::string &place, const std::string &cause) {
  throw std::runtime_error(place + ": " + cause);
}

std::string trimmed(const std::string &text) {
  const char *blanks = " \t\r";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string::npos)
    return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

struct Setting {
  std::string key, value, place;

  [[noreturn]] void must_be(const std::string &what) const {
    refuse(place, key + " must be " + what + ", not '" + value + "'");
  }

  template <class Number>
  void read(Number &number, double least, double most) const {
    const char *end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, number);
    if (error == std::errc() && stop == end && number >= least &&
        number <= most)
      return;
    std::ostringstream range;
    range << (std::is_integral_v<Number> ? "a whole number" : "a number")
          << " from " << least << " to " << most;
    must_be(range.str());
  }

  void read(ProblemKind &kind) const {
    const auto *found =
        std::find(std::begin(problem_names), std::end(problem_names), value);
    if (found == std::end(problem_names))
      must_be("sod, sedov or noh");
    kind = static_cast<ProblemKind>(found - problem_names);
  }

  void read(bool &flag, const std::string &yes, const std::string &no) const {
    if (value != yes && value != no)
      must_be(yes + " or " + no);
    flag = value == yes;
  }
};

Setting split(const std::string &text, const std::string &place) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    refuse(place, "expected key = value");
  return {trimmed(text.substr(0, equals)), trimmed(text.substr(equals + 1)),
          place};
}

constexpr int most_finest_cells = 8192;

void apply(const Setting &setting, Deck &deck) {
  const std::string &key = setting.key;
  if (key == "problem")
    return setting.read(deck.problem);
  if (key == "gamma")
    return setting.read(deck.gamma, 1.1, 1.9);
  if (key == "end_time")
    return setting.read(deck.end_time, 1e-6, 100);
  if (key == "tolerance")
    return setting.read(deck.tolerance, 0, 1e6);
  if (key == "cells")
    return setting.read(deck.cells, 4, most_finest_cells);
  if (key == "height")
    return setting.read(deck.height, 0.001, 1);
  if (key == "cfl")
    return setting.read(deck.cfl, 0.01, 1);
  if (key == "max_steps")
    return setting.read(deck.max_steps, 1, 1e9);
  if (key == "levels")
    return setting.read(deck.levels, 1, 8);
  if (key == "regrid_interval")
    return setting.read(deck.regrid_interval, 1, 1000);
  if (key == "tag_threshold")
    return setting.read(deck.tag_threshold, 0, 100);
  if (key == "tag_buffer")
    return setting.read(deck.tag_buffer, 0, 100);
  if (key == "efficiency")
    return setting.read(deck.efficiency, 0, 1);
  if (key == "smallest_patch")
    return setting.read(deck.smallest_patch, 4, most_finest_cells);
  if (key == "largest_patch")
    return setting.read(deck.largest_patch, 4, most_finest_cells);
  if (key == "exchange")
    return setting.read(deck.is_exchange_tuned, "tuned", "plain");
  if (key != "output")
    refuse(setting.place, "unknown key '" + key + "'");
  deck.output = setting.value;
}

class DeckReader {
public:
  void read_file(const std::string &path) {
    std::ifstream file(path);
    std::string line;
    for (int number = 1; std::getline(file, line); ++number) {
      line = trimmed(line.substr(0, line.find('#')));
      if (line.empty())
        continue;
      const Setting setting = split(line, path + ":" + std::to_string(number));
      if (const Setting *earlier = latest_of({setting.key}))
        refuse(setting.place,
               setting.key + " was already set at " + earlier->place);
      add(setting);
    }
    if (!file.eof())
      refuse(path, std::strerror(errno));
  }

  void add(const Setting &setting) {
    apply(setting, deck);
    settings.push_back(setting);
  }

  Deck finish(const std::string &path) const {
    for (const char *key :
         {"problem", "gamma", "end_time", "tolerance", "cells"})
      if (latest_of({key}) == nullptr)
        refuse(path, std::string(key) + " is not set");

    const int block = deck.smallest_patch;
    const std::string blocks =
        " must be a multiple of smallest_patch, " + std::to_string(block);
    require(block % 2 == 0, {"smallest_patch"}, "smallest_patch must be even");
    require(deck.largest_patch % block == 0,
            {"largest_patch", "smallest_patch"}, "largest_patch" + blocks);
    require(deck.cells % block == 0, {"cells", "smallest_patch"},
            "cells" + blocks);
    const int rows = deck.domain(0).height();
    require(std::abs(deck.cells * deck.height - rows) < 1e-9 &&
                rows % block == 0,
            {"cells", "height", "smallest_patch"}, "cells * height" + blocks);
    require(deck.domain(deck.levels - 1).width() <= most_finest_cells,
            {"cells", "levels"},
            "the finest level must be at most " +
                std::to_string(most_finest_cells) + " cells wide");
    return deck;
  }

private:
  const Setting *latest_of(const std::vector<std::string> &keys) const {
    const auto found =
        std::find_if(settings.rbegin(), settings.rend(), [&](auto &setting) {
          return std::count(keys.begin(), keys.end(), setting.key) != 0;
        });
    return found == settings.rend() ? nullptr : &*found;
  }

  /// Blames the last of `keys` to be set. The defaults alone break no rule.
  void require(bool holds, const std::vector<std::string> &keys,
               const std::string &rule) const {
    if (!holds)
      refuse(latest_of(keys)->place, rule);
  }

  Deck deck;
  std::vector<Setting> settings;
};

} // namespace

Deck read_deck(const std::string &path,
               const std::vector<std::string> &overrides) {
  DeckReader reader;
  reader.read_file(path);
  for (const std::string &text : overrides)
    reader.add(split(text, "argument '" + text + "'"));
  return reader.finish(path);
}

} // namespace amr
