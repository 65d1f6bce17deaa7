#include "check/results/comparison.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstring>

namespace apollo::runtime {
namespace {

using Role = PrivateTotals::Part::Role;

/// Units in the last place that pass without a second look.
constexpr long double few_ulps = 64;
/// Of an array's largest value, where noise cannot be measured.
constexpr long double many_ulps = 1024;
/// A few runs only sample the noise.
constexpr long double noise_margin = 16;

/// Calls `visit` with each number's section, member, address and place in a
/// snapshot, in the sections that `is_wanted` by their place and size.
template <class Wanted, class Visit>
void for_each_result(const Replay &replay, Wanted is_wanted, Visit visit) {
  std::size_t start = 0;
  for (const CopiedSection &section : replay.copy.written) {
    if (is_wanted(start, section.bytes.size()))
      for_each_number(replay.original.info,
                      replay.original.arrays[section.array], section.bytes,
                      [&](const Member &member, std::uintptr_t address) {
                        visit(section, member, address,
                              start + (address - section.bytes.begin));
                      });
    start += section.bytes.size();
  }
}

} // namespace

/// One number, in the serial results and in others.
struct Comparison::Pair {
  /// Infinite unless both are finite.
  long double distance() const {
    const long double apart =
        std::abs(value_of(number, serial) - value_of(number, other));
    return std::isnan(apart) ? HUGE_VALL : apart;
  }
  const void *key() const {
    return member != nullptr ? static_cast<const void *>(member) : part;
  }

  Number number;
  const char *serial;
  const char *other;
  const PrivateTotals::Part *part;
  // If it is not a part of a total:
  const Member *member = nullptr;
  std::size_t array = 0;
  std::uintptr_t address = 0;
};

Comparison::Comparison(Replay &replay)
    : replay(replay), serial(replay.run_serially(magnitudes)) {}

template <class Visit>
void Comparison::for_each_mismatch(const Results &other, Visit visit) const {
  const auto visit_if_different = [&](const Pair &pair) {
    if (!are_identical(pair.number, pair.serial, pair.other))
      visit(pair);
  };
  for_each_result(
      replay,
      [&](std::size_t at, std::size_t size) {
        return std::memcmp(&serial.arrays[at], &other.arrays[at], size) != 0;
      },
      [&](const CopiedSection &section, const Member &member,
          std::uintptr_t address, std::size_t at) {
        visit_if_different({member.number, &serial.arrays[at],
                            &other.arrays[at], nullptr, &member, section.array,
                            address});
      });
  for (const PrivateTotals::Part &part : replay.totals.parts)
    visit_if_different({part.number, &serial.totals[part.offset],
                        &other.totals[part.offset], &part});
}

std::optional<Difference> Comparison::first_difference(const Results &other,
                                                       Inexact inexact) {
  std::optional<Difference> first;
  for_each_mismatch(other, [&](const Pair &pair) {
    if (first && first->is_certain)
      return;
    const Verdict verdict = classify(pair, inexact);
    if (verdict == Verdict::rounding || (verdict == Verdict::unsure && first))
      return;
    const TouchedData &data = replay.original;
    first = {pair.part != nullptr ? pair.part->name
                                  : data.name_of(pair.array) +
                                        path_to(data.arrays[pair.array],
                                                pair.member, pair.address),
             text_of(pair.number, pair.serial),
             text_of(pair.number, pair.other), verdict == Verdict::wrong};
  });
  return first;
}

Comparison::Verdict Comparison::classify(const Pair &pair, Inexact inexact) {
  const long double distance = pair.distance();
  const long double epsilon = epsilon_of(pair.number);
  // Bytes may be the storage of anything.
  bool may_round = is_floating(pair.number) || pair.number.size == 1
                       ? inexact.floats
                       : inexact.integers;
  if (pair.part != nullptr) {
    // Either zero may win, and rounding may make or break a tie.
    if (distance == 0 || (pair.part->role == Role::location && may_round))
      return Verdict::rounding;
    if (pair.part->role == Role::sum && is_floating(pair.number)) {
      // No order of the terms is further off. One that overflows might not.
      const long double terms = magnitudes[pair.part - &replay.totals.parts[0]];
      const auto trips =
          static_cast<long double>(replay.original.launch.trips());
      if (!std::isfinite(terms) ||
          distance <= (trips + few_ulps) * epsilon * terms)
        return Verdict::rounding;
      may_round = true;
    }
  }
  const bool may_be_atomic =
      replay.original.description.has_atomics && is_floating(pair.number);
  if (may_be_atomic && distance == 0)
    return Verdict::rounding;
  if (!may_round)
    return Verdict::wrong;
  // Each term of an atomic sum may have been rounded away.
  return classify_by_distance(
      pair, may_be_atomic ? replay.original.launch.trips() : 0);
}

Comparison::Verdict Comparison::classify_by_distance(const Pair &pair,
                                                     std::uint64_t roundings) {
  const long double distance = pair.distance();
  const long double epsilon = epsilon_of(pair.number);
  const auto is_within = [&](long double units, long double size) {
    return std::isfinite(size) && distance <= units * epsilon * size;
  };
  const auto size_in = [&](const Magnitudes &sizes) {
    const auto found = sizes.find(pair.key());
    return found != sizes.end() ? found->second : 0;
  };
  if (is_within(few_ulps + static_cast<long double>(roundings),
                std::abs(value_of(pair.number, pair.serial))))
    return Verdict::rounding;
  if (const std::optional<Magnitudes> &moves = noise())
    return distance <= noise_margin * size_in(*moves) ? Verdict::rounding
                                                      : Verdict::wrong;
  return is_within(many_ulps, size_in(largest_values())) ? Verdict::rounding
                                                         : Verdict::unsure;
}

const std::optional<Comparison::Magnitudes> &Comparison::noise() {
  if (std::exchange(has_measured_noise, true))
    return measured_noise;
  Magnitudes moves;
  unsigned seed = 0;
  for (const int rounding :
       {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}) {
    const auto perturbed = replay.run_perturbed(rounding, ++seed);
    if (!perturbed)
      return measured_noise;
    for_each_mismatch(*perturbed, [&](const Pair &pair) {
      long double &most = moves[pair.key()];
      most = std::max(most, pair.distance());
    });
  }
  return measured_noise = std::move(moves);
}

const Comparison::Magnitudes &Comparison::largest_values() {
  if (largest)
    return *largest;
  Magnitudes sizes;
  for_each_result(
      replay, [](std::size_t, std::size_t) { return true; },
      [&](const CopiedSection &, const Member &member, std::uintptr_t,
          std::size_t at) {
        const long double value = value_of(member.number, &serial.arrays[at]);
        if (std::isfinite(value))
          sizes[&member] = std::max(sizes[&member], std::abs(value));
      });
  return largest.emplace(std::move(sizes));
}

} // namespace apollo::runtime
