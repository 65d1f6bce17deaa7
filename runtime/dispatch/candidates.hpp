// Which variants of a kernel are worth choosing from, and what each is likely
// to cost.
#pragma once

#include "sections/description.hpp"
#include "support/variant.hpp"
#include "tuner/guess.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace apollo::runtime {

/// What one kernel can do on one machine.
struct Abilities {
  /// Asks the CPU and OpenMP.
  static Abilities of(const detail::Kernel &kernel,
                      const Description &description);

  /// The variant itself if it can run, else the nearest that can.
  Variant nearest(Variant wanted) const;
  /// What runs when nothing is tuned.
  Variant usual() const;

  bool has_seq = false;
  std::array<bool, detail::isa_count> has_simd{};
  bool has_omp = false;
  /// Whether a thread may be given several pieces of a loop.
  bool has_chunks = true;
  bool has_offload = false;
  bool offloads_to_gpu = false;
  int threads = 1;
  /// For one iteration.
  std::uint64_t bytes_to_move = 0;
  std::uint64_t instructions = 1;
};

/// Not the whole product of the attributes: schedules and thread counts come
/// with the widest vectors only.
std::vector<Variant> candidates(const Abilities &abilities);

/// A host variant, chosen with no floating-point arithmetic.
Variant variant_without_tuning(const Abilities &abilities, std::uint64_t trips);

Guess guess_for(const Variant &variant, const Abilities &abilities);
/// The seconds that one iteration may take in the serial loop.
double guess_pace(const Abilities &abilities);

} // namespace apollo::runtime
