// Which variants of a kernel are worth choosing from, and what each is likely
// to cost.
#pragma once

#include "footprint/description.hpp"
#include "support/variant.hpp"
#include "tuning/cost_model.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace apollo::runtime {

/// What one kernel can do on one machine.
struct Capabilities {
  /// Asks the CPU and OpenMP.
  static Capabilities of(const detail::Kernel &kernel,
                         const Description &description);

  /// The variant itself if it can run, else the nearest that can.
  Variant nearest(Variant wanted) const;
  /// What runs when nothing is tuned.
  Variant usual() const;

  bool has_seq = false;
  std::array<bool, detail::isa_count> has_simd{};
  bool has_private_copies = false;
  bool has_omp = false;
  /// Whether a thread may be given several pieces of a loop.
  bool has_chunks = true;
  bool has_offload = false;
  bool offloads_to_gpu = false;
  int threads = 1;
  /// For one iteration.
  std::uint64_t bytes_to_move = 0;
  std::uint64_t instructions = 1;
  bool has_inner_loop = false;
  bool has_gathers = false;
  bool has_branches = false;
  /// Every iteration updates the same address atomically.
  bool has_contention = false;
};

/// Not the whole product of the attributes: schedules and thread counts come
/// with the widest vectors only.
std::vector<Variant> candidates(const Capabilities &capabilities);

/// A host variant, chosen with no floating-point arithmetic.
Variant variant_without_tuning(const Capabilities &capabilities,
                               std::uint64_t trips);

CostModel cost_model_for(const Variant &variant,
                         const Capabilities &capabilities);
/// The seconds that one iteration may take in the serial loop.
double guess_seconds_per_item(const Capabilities &capabilities);

} // namespace apollo::runtime
