#include "check/results/replay.hpp"

#include "check/results/numbers.hpp"
#include "data/extents/extents.hpp"
#include "kernel/runner.hpp"
#include "support/scope_exit.hpp"

#include <omp.h>

#include <cmath>

namespace apollo::runtime {
namespace {

/// Given one iteration at a time, any variant is the serial loop.
detail::HostVariant plainest_variant(const detail::Kernel &kernel) {
  return kernel.seq != nullptr ? kernel.seq : kernel.simd[0];
}

/// Keeps a threaded variant, and loops inside the body, from forking.
auto on_one_thread() {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  return ScopeExit([threads] { omp_set_num_threads(threads); });
}

} // namespace

Replay::Replay(detail::Kernel &kernel, const Launch &launch, Side source)
    : original(KernelState::of(kernel).description, *kernel.result_info, launch,
               source),
      copy(original), totals(original, copy), kernel(kernel),
      initial(snapshot_of(copy.written)) {
  if (original.may_change_subscripts)
    guard = evaluate_launch(original.description, copy.launch());
}

template <class Work> Results Replay::results_of(Work work) {
  const ScopeExit undo([&] { restore(copy.written, initial); });
  totals.reset();
  work();
  Results results{snapshot_of(copy.written), {}};
  totals.read(results.totals);
  return results;
}

void Replay::iterate(std::uint64_t first, std::uint64_t count,
                     std::int64_t step) {
  const detail::HostVariant variant = plainest_variant(kernel);
  const Launch launch = copy.launch();
  detail::Segment one = launch.segment;
  std::uint64_t position = static_cast<std::uint64_t>(one.begin) + first;
  for (; count != 0; --count, position += step) {
    one.begin = static_cast<std::int64_t>(position);
    one.end = static_cast<std::int64_t>(position + 1);
    if (guard)
      require_within_copy(one, *guard);
    variant(one, launch.body);
  }
}

void Replay::require_within_copy(const detail::Segment &iteration,
                                 const LaunchData &copied) const {
  const auto found =
      inspect(original.description, {iteration, copy.launch().body}, copied);
  if (!found)
    throw OutOfBoundsAccess{"an array"};
  for (const AccessRange &access : found->accesses) {
    if (copy.holds(access))
      continue;
    if (access.array >= copied.inputs.size())
      throw OutOfBoundsAccess{"an array"};
    const TypedArray array{original.arrays[access.array].pointee,
                           copied.inputs[access.array]};
    throw OutOfBoundsAccess{original.name_of(access.array) +
                            path_to(array, nullptr, access.bytes.end - 1)};
  }
}

Results Replay::run_serially(std::vector<long double> &magnitudes) {
  const auto serial = on_one_thread();
  const std::vector<PrivateTotals::Part> &parts = totals.parts;
  magnitudes.assign(parts.size(), 0);
  std::vector<long double> before(parts.size());
  Snapshot now;
  return results_of([&] {
    for (std::uint64_t k = 0; k < original.launch.trips(); ++k) {
      iterate(k, 1, 1);
      totals.read(now);
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const long double total =
            value_of(parts[i].number, &now[parts[i].offset]);
        magnitudes[i] += std::abs(total - std::exchange(before[i], total));
      }
    }
  });
}

Results Replay::run(Interleaving interleaving) {
  const auto serial = on_one_thread();
  const std::uint64_t trips = original.launch.trips();
  if (interleaving == Interleaving::backwards)
    return results_of([&] { iterate(trips - 1, trips, -1); });

  const bool in_halves = interleaving == Interleaving::halves_at_once;
  const std::uint64_t second_count = trips / 2;
  const std::uint64_t first_count = trips - second_count;
  Snapshot first;
  Results both = results_of([&] {
    iterate(0, first_count, in_halves ? 1 : 2);
    first = snapshot_of(copy.written);
    restore(copy.written, initial);
    iterate(in_halves ? first_count : 1, second_count, in_halves ? 1 : 2);
  });
  for (std::size_t i = 0; i < initial.size(); ++i)
    if (both.arrays[i] == initial[i])
      both.arrays[i] = first[i];
  return both;
}

Results Replay::run(const Variant &variant) {
  return results_of([&] { Runner(kernel, copy.launch()).replay(variant); });
}

std::optional<Results> Replay::run_perturbed(int rounding, unsigned seed) try {
  if (original.info.arithmetic.needs_exact_data)
    return std::nullopt;
  if (original.description.inspector && !guard)
    guard = evaluate_launch(original.description, copy.launch());
  const auto serial = on_one_thread();
  return results_of([&] { iterate_perturbed(rounding, seed); });
} catch (const OutOfBoundsAccess &) {
  return std::nullopt;
}

Results Replay::application_results(const Results &serial) const {
  Results results = serial;
  std::size_t start = 0;
  for (const CopiedSection &section : copy.written) {
    Snapshot now(section.bytes.size());
    original.read(now.data(), section.bytes);
    for_each_number(original.info, original.arrays[section.array],
                    section.bytes,
                    [&](const Member &member, std::uintptr_t address) {
                      const std::size_t at = address - section.bytes.begin;
                      if (!are_identical(member.number, &initial[start + at],
                                         &serial.arrays[start + at]))
                        std::copy_n(&now[at], member.number.size,
                                    &results.arrays[start + at]);
                    });
    start += now.size();
  }
  return results;
}

} // namespace apollo::runtime
