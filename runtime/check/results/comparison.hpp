// Compares results with those of the serial loop, and tells rounding from a
// fault.
#pragma once

#include "check/results/numbers.hpp"
#include "check/results/replay.hpp"

#include <map>
#include <optional>
#include <string>

namespace apollo::runtime {

/// Which numbers rounding may change. It always may floating-point sums.
struct Inexact {
  bool floats = false;
  bool integers = false;
};

struct Difference {
  std::string element;
  std::string serial_value;
  std::string value;
  /// If not, rounding could not be ruled out.
  bool is_certain;
};

class Comparison {
public:
  /// Runs the serial loop.
  explicit Comparison(Replay &replay);

  /// The first that is certain, or else the first.
  std::optional<Difference> first_difference(const Results &other,
                                             Inexact inexact);
  const Results &serial_results() const { return serial; }

private:
  struct Pair;
  enum class Verdict : std::uint8_t { rounding, unsure, wrong };
  /// By Member or by part of a total.
  using Magnitudes = std::map<const void *, long double>;

  template <class Visit>
  void for_each_mismatch(const Results &other, Visit visit) const;
  Verdict classify(const Pair &pair, Inexact inexact);
  /// For a number that may be rounded, `roundings` more times than usual.
  Verdict classify_by_distance(const Pair &pair, std::uint64_t roundings);
  /// How far perturbed runs move each, if the kernel can be perturbed.
  const std::optional<Magnitudes> &noise();
  const Magnitudes &largest_values();

  Replay &replay;
  std::vector<long double> magnitudes;
  const Results serial;
  bool has_measured_noise = false;
  std::optional<Magnitudes> measured_noise;
  std::optional<Magnitudes> largest;
};

} // namespace apollo::runtime
