// Tells whether tuning changed what a program prints. The runs as written show
// which numbers vary anyway, as timings do, and only the others must agree. The
// order of lines is only noted, because ranks and threads print as they come.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <set>
#include <string>
#include <vector>

namespace apollo::tune {

struct ChangedLine {
  /// One of these is empty if a line is missing there.
  std::string as_written;
  std::string tuned;
};

struct OutputCheck {
  /// Those of the first tuned run that differs.
  std::vector<ChangedLine> changes;
  /// The largest relative difference that passed for rounding.
  double rounding = 0;
  /// Lines of one run that were compared only in part, or not at all.
  std::size_t varying_lines = 0;
  std::size_t lines = 0;
  /// The lines came in one order as written, and in another when tuned.
  bool is_reordered = false;
};

/// One stream or file of all the runs. It holds each distinct line once.
class Outputs {
public:
  /// Lines that contain one of `ignored` are left out.
  explicit Outputs(std::vector<std::string> ignored)
      : ignored(std::move(ignored)) {}

  void add_as_written(std::istream &text) { as_written.push_back(read(text)); }
  void add_tuned(std::istream &text) { tuned.push_back(read(text)); }

  /// Needs a run of each kind.
  OutputCheck check() const;
  /// Apollo's own, which are not compared.
  const std::set<std::string> &messages() const { return from_apollo; }

  using Lines = std::vector<const std::string *>;

private:
  Lines read(std::istream &text);

  std::vector<std::string> ignored;
  std::set<std::string> distinct;
  std::set<std::string> from_apollo;
  std::vector<Lines> as_written;
  std::vector<Lines> tuned;
};

} // namespace apollo::tune
