#include "kernel/candidates.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace apollo::runtime {
namespace {

// Rough figures for a server of today. Measurements soon replace them.
constexpr double seconds_of_instruction = 0.06e-9;
constexpr double seconds_of_timed_call = 30e-9;
constexpr double seconds_of_fork = 1.2e-6;
constexpr double seconds_of_chunk = 80e-9;
constexpr double seconds_of_device_launch = 10e-6;
constexpr double seconds_of_moved_byte = 2e-11;
constexpr std::array<double, detail::isa_count> share_by_isa{0.95, 0.8, 0.78};
/// LLVM emits gather instructions only for AVX-512, and they often lose.
constexpr double share_if_avx512_gathers = 0.85;
constexpr double seconds_of_contended_atomic = 20e-9;
/// Threads share memory, so twice as many are less than twice as fast.
constexpr double scaling_of_threads = 0.85;
/// `guided` keeps the equal parts, and evens out their imbalance in a few
/// chunks. So it is the safer start for long launches, which can afford few
/// trials.
constexpr double share_if_guided = 0.99;
constexpr double share_if_dynamic = 1.02;

bool cpu_has([[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  if (isa == Isa::avx2)
    return __builtin_cpu_supports("avx2");
  if (isa == Isa::avx512)
    return __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw");
#endif
  return true;
}

double share_of_code(const Variant &variant, const Capabilities &capabilities) {
  // Private copies lose where updates are far apart, so plain atomics run
  // first.
  if (variant.code != Code::lanes)
    return 1;
  return variant.isa == Isa::avx512 && capabilities.has_gathers
             ? share_if_avx512_gathers
             : share_by_isa[static_cast<std::size_t>(variant.isa)];
}

void add_threaded(std::vector<Variant> &all, const Capabilities &capabilities) {
  const Variant widest = capabilities.nearest({VariantKind::omp, Isa::avx512});
  for (const auto &[schedule, chunk] : {std::pair{Schedule::dynamic, 0},
                                        {Schedule::dynamic, 64},
                                        {Schedule::guided, 0}})
    if (capabilities.has_chunks)
      all.push_back({VariantKind::omp, widest.isa, schedule, chunk});
  for (int threads = capabilities.threads / 2; threads > 1; threads /= 2) {
    all.push_back(widest);
    all.back().threads = threads;
  }
}

Variant with_code(VariantKind kind, Code code) {
  Variant variant{kind};
  variant.code = code;
  return variant;
}

void add_other_code(std::vector<Variant> &all,
                    const Capabilities &capabilities) {
  const bool has_team = capabilities.has_omp && capabilities.threads > 1;
  // Lanes run both sides of a branch, and gather one element at a time.
  if (has_team && capabilities.has_seq && !capabilities.has_inner_loop &&
      !capabilities.has_private_copies &&
      (capabilities.has_branches || capabilities.has_gathers))
    all.push_back(with_code(VariantKind::omp, Code::seq));
  if (capabilities.has_private_copies)
    all.push_back(with_code(VariantKind::simd, Code::private_copies));
  if (capabilities.has_private_copies && has_team)
    all.push_back(with_code(VariantKind::omp, Code::private_copies));
}

void add_offloaded(std::vector<Variant> &all) {
  for (const auto &[teams, threads] :
       {std::pair{0, 256}, {0, 512}, {512, 256}, {4096, 256}}) {
    all.push_back({VariantKind::offload});
    all.back().teams = teams;
    all.back().threads = threads;
  }
}

CostModel guess_costs(const Variant &variant,
                      const Capabilities &capabilities) {
  const double share = share_of_code(variant, capabilities);
  if (variant.kind == VariantKind::seq)
    return {seconds_of_timed_call, 0, 1};
  if (variant.kind == VariantKind::simd)
    return {seconds_of_timed_call, 0, share};

  const bool is_offloaded = variant.kind == VariantKind::offload;
  const double threads = variant.threads != 0 && !is_offloaded
                             ? variant.threads
                             : capabilities.threads;
  const double threaded_share = share / std::pow(threads, scaling_of_threads);
  // Guessed as fast as the host's threads, a device gets its trial.
  if (is_offloaded)
    return {seconds_of_device_launch,
            seconds_of_moved_byte *
                static_cast<double>(capabilities.bytes_to_move),
            threaded_share};

  const double fork = seconds_of_fork * (0.5 + (std::log2(threads) / 2));
  const double contention = capabilities.has_contention && threads > 1 &&
                                    variant.code != Code::private_copies
                                ? seconds_of_contended_atomic
                                : 0;
  if (variant.schedule == Schedule::equal_parts)
    return {fork, contention, threaded_share};
  return {2 * fork,
          contention + (variant.chunk != 0
                            ? seconds_of_chunk / variant.chunk / threads
                            : 0),
          threaded_share * (variant.schedule == Schedule::guided
                                ? share_if_guided
                                : share_if_dynamic)};
}

} // namespace

Capabilities Capabilities::of(const detail::Kernel &kernel,
                              const Description &description) {
  Capabilities result;
  // Threads run the baseline's code, so those two always agree.
  const bool has_all = !description.may_variants_differ;
  result.has_seq = kernel.seq != nullptr && has_all;
  for (std::size_t isa = 0; isa < detail::isa_count; ++isa)
    result.has_simd[isa] = kernel.simd[isa] != nullptr &&
                           cpu_has(static_cast<Isa>(isa)) &&
                           (isa == 0 || has_all);
  result.has_private_copies = kernel.privatised != nullptr && has_all;
  result.has_omp = kernel.is_threaded;
  result.has_chunks = !description.is_costly_to_copy;
  result.has_offload = kernel.offload != nullptr;
  result.offloads_to_gpu = kernel.offloads_to_gpu;
  result.threads = omp_get_max_threads();
  result.has_gathers =
      description.has_irregular_accesses() ||
      kernel.info->index_type == std::string_view("ListSegment");
  result.has_contention = any_of(description.accesses, [&](const Access &one) {
    return description.inputs[one.array].atomics != AtomicUse::none &&
           one.use != Use::read && one.varying.empty() && !one.depends_on_data;
  });
  for (std::size_t i = 0; i < kernel.info->feature_count; ++i) {
    const auto [name, value] = kernel.info->features[i];
    if (name == std::string_view("func_size"))
      result.instructions = value;
    else if (name == std::string_view("jb"))
      result.has_branches = true;
    else if (name == std::string_view("loop_depth"))
      result.has_inner_loop = value > 1;
    else if (!description.is_unified &&
             (name == std::string_view("bytes_read") ||
              name == std::string_view("bytes_written")))
      result.bytes_to_move += value;
  }
  return result;
}

Variant Capabilities::nearest(Variant wanted) const {
  const std::array has{has_seq, has_simd.front(), has_omp, has_offload};
  if (!has[static_cast<std::size_t>(wanted.kind)])
    return usual();
  auto isa = static_cast<std::size_t>(wanted.isa);
  while (isa > 0 && !has_simd[isa])
    --isa;
  wanted.isa = static_cast<Isa>(isa);
  if ((wanted.code == Code::seq && !has_seq) ||
      (wanted.code == Code::private_copies && !has_private_copies))
    wanted.code = Code::lanes;
  if (!has_chunks) {
    wanted.schedule = Schedule::equal_parts;
    wanted.chunk = 0;
  }
  return wanted;
}

Variant Capabilities::usual() const {
  if (has_omp)
    return {VariantKind::omp};
  return {has_seq ? VariantKind::seq : VariantKind::simd};
}

std::vector<Variant> candidates(const Capabilities &capabilities) {
  std::vector<Variant> all;
  if (capabilities.has_seq)
    all.push_back({VariantKind::seq});
  for (const VariantKind kind : {VariantKind::simd, VariantKind::omp})
    for (const Isa isa : {Isa::baseline, Isa::avx2, Isa::avx512})
      if (const Variant variant{kind, isa};
          capabilities.nearest(variant) == variant)
        all.push_back(variant);
  if (capabilities.has_omp && capabilities.threads > 1)
    add_threaded(all, capabilities);
  add_other_code(all, capabilities);
  if (capabilities.has_offload)
    all.push_back({VariantKind::offload});
  if (capabilities.has_offload && capabilities.offloads_to_gpu)
    add_offloaded(all);
  return all;
}

Variant variant_without_tuning(const Capabilities &capabilities,
                               std::uint64_t trips) {
  constexpr std::uint64_t instructions_worth_a_fork = 30'000;
  const bool is_short =
      trips < instructions_worth_a_fork /
                  std::max<std::uint64_t>(capabilities.instructions, 1);
  return capabilities.nearest({is_short || omp_in_parallel() != 0
                                   ? VariantKind::simd
                                   : VariantKind::omp});
}

CostModel cost_model_for(const Variant &variant,
                         const Capabilities &capabilities) {
  CostModel model = guess_costs(variant, capabilities);
  model.is_doubtful = variant.code != Code::lanes;
  if (variant.kind == VariantKind::simd || variant.kind == VariantKind::omp)
    model.code = 1 + static_cast<unsigned>(variant.isa) +
                 (detail::isa_count * static_cast<unsigned>(variant.code));
  return model;
}

double guess_seconds_per_item(const Capabilities &capabilities) {
  // An inner loop may take hours, and a needless fork takes a microsecond.
  return (capabilities.has_inner_loop ? 2 * seconds_of_fork : 0) +
         (seconds_of_instruction *
          static_cast<double>(capabilities.instructions));
}

} // namespace apollo::runtime
