#include "kernel/runner.hpp"

#include "data/extents/extents.hpp"
#include "data/staging/block.hpp"
#include "device/cuda/node.hpp"
#include "device/interconnect.hpp"
#include "device/loader/link_order.hpp"
#include "device/tracking.hpp"
#include "heap/heap.hpp"
#include "kernel/atomics_gate.hpp"
#include "kernel/host_variants.hpp"
#include "kernel/launch_observer.hpp"
#include "kernel/offload.hpp"
#include "support/containers.hpp"
#include "support/deferred_signals.hpp"
#include "support/messages.hpp"
#include "support/scope_exit.hpp"
#include "support/settings.hpp"
#include "support/untrapped.hpp"
#include "support/watch.hpp"

namespace apollo::runtime {
namespace {

LaunchData with(LaunchData data, const IrregularExtents &extents) {
  data.add(extents);
  return data;
}

/// For the work that has nothing to fall back on.
template <class Work> auto reading(const KernelTuning &kernel, Work work) {
  try {
    return work();
  } catch (const OffloadFailure &failure) {
    fail(kernel.subject.location +
         ": cannot read mapped data: " + failure.what());
  }
}

} // namespace

Runner::Outcome Runner::run(const Variant &variant, SideChoice how_chosen) {
  side_choice = how_chosen;
  residency().require_nothing_lost();
  const auto observer = observe_launch != nullptr
                            ? observe_launch(kernel, launch, variant)
                            : nullptr;
  if (variant.kind == VariantKind::offload) {
    on_device = variant;
    return run_on_device();
  }
  run_on_host(variant);
  return Outcome::ran;
}

void Runner::run_in_order() {
  residency().require_nothing_lost();
  run_on_host({VariantKind::seq});
}

void Runner::replay(const Variant &variant) {
  is_counted = false;
  if (variant.kind != VariantKind::offload)
    return run_on_host(variant);
  on_device = variant;
  holds_residency = true;
  const auto held = residency().lock();
  offload_somehow();
}

bool Runner::follows_mapped_data() {
  if (description.is_unified)
    return false;
  if (!description.is_written_for_host)
    require_seen_mappings();
  touches_mapped_data = !closed_forms().mapped.empty();
  if (!touches_mapped_data && description.has_irregular_accesses()) {
    auto extents = extents_on_host();
    if (!extents)
      extents = rough_extents(description, closed_forms());
    touches_mapped_data = !with(closed_forms(), *extents).mapped.empty();
  }
  if (touches_mapped_data && kernel.offload == nullptr)
    report_failure(state.refusal);
  return touches_mapped_data;
}

std::vector<AccessRange> Runner::rough_accesses() {
  std::vector<AccessRange> accesses =
      rough_extents(description, closed_forms()).accesses;
  append(accesses, closed_forms().accesses);
  return accesses;
}

void Runner::look_for_cuda_memory() {
  if (cuda::has_gpus() && !description.is_written_for_host &&
      !description.is_unified && !state.has_looked_for_cuda_memory.load()) {
    closed_forms();
    state.has_looked_for_cuda_memory = true;
  }
}

const LaunchData &Runner::closed_forms() {
  if (!evaluated)
    evaluated = reading(state.tuning,
                        [&] { return evaluate_launch(description, launch); });
  return *evaluated;
}

std::optional<IrregularExtents> Runner::extents_on_host() {
  if (!description.has_irregular_accesses())
    return IrregularExtents{};
  if (inspected)
    return inspected;
  // An inspector may compute what the kernel would have skipped.
  const Untrapped untrapped;
  const auto key =
      ExtentCache::key_of(description, launch, closed_forms(), Side::host);
  if (auto known = state.extents.find(key))
    return inspected = std::move(known);
  inspected = reading(state.tuning, [&] {
    return inspect(description, launch, closed_forms());
  });
  if (inspected)
    if (auto versions = ExtentCache::versions_of(*inspected))
      state.extents.keep(key, *inspected, std::move(*versions));
  return inspected;
}

Residency::PinHandle Runner::pin_on_host() {
  // With nothing on a device, and nothing to put there, precision gains
  // nothing.
  const bool is_worth_evaluating =
      residency().has_changing_copies() || description.launches_kernels;
  const auto extents = description.is_complete && is_worth_evaluating
                           ? extents_on_host()
                           : std::nullopt;
  if (!extents)
    return residency().pin_everything();
  LaunchData data = with(closed_forms(), *extents);
  if (data.obstacle != nullptr)
    return residency().pin_everything();

  if (!description.launches_kernels)
    return residency().pin(data.accesses, {}, side_choice);
  data.assumed.add(ByteRanges(extents->loaded));
  return residency().pin(data.accesses, std::move(data.assumed), side_choice);
}

Residency::PinHandle Runner::pin_as_written() {
  // Its inspector takes the iterations for independent, which they may not be.
  return kernel.is_threaded && description.has_irregular_accesses()
             ? residency().pin_everything()
             : pin_on_host();
}

void Runner::run_on_host(const Variant &variant) {
  auto timer = timer_for(variant);
  if (timer)
    timer->confirm();
  std::optional<HostAtomics> atomics;
  if (is_watching(kernel.watch & detail::watch_atomics))
    atomics.emplace();
  std::optional<Residency::PinHandle> pin;
  if (is_watching(kernel.watch & detail::watch_residents))
    pin = pin_on_host();
  const ScopeExit unpin([&] {
    if (pin)
      residency().unpin(*pin);
  });
  run_host_variant(kernel, variant, launch.segment, launch.body);
}

Runner::Outcome Runner::run_on_device() {
  if (!description.is_written_for_host && !description.is_unified)
    require_seen_mappings();
  Outcome outcome = Outcome::fell_back;
  try {
    // Another thread may be raising the first guard.
    const DeferredSignals deferred(heap::is_in_use());
    auto timer = timer_for(on_device);
    // No GPU traps, and the host device would trap in its vector lanes.
    const Untrapped untrapped;
    std::optional<DeviceAtomics> atomics;
    if (description.has_atomics && !description.is_unified)
      atomics.emplace();
    if (heap::is_in_use())
      consider_new_libraries();
    // Without Resident arrays, launches on several devices can overlap.
    holds_residency = residency().has_arrays() ||
                      (heap::is_in_use() && !description.is_unified);
    const auto held = holds_residency ? residency().lock() : Residency::Lock();
    offload_somehow();
    if (timer)
      timer->confirm();
    // The device may have come with a library, after the last Resident.
    prepare_libraries_for_residents();
    return Outcome::ran;
  } catch (const NotInvisible &) { // NOLINT(bugprone-empty-catch)
    // Nothing is wrong: the tuner has one choice fewer.
  } catch (const OffloadFailure &failure) {
    report_failure(failure.what());
    if (dynamic_cast<const NoDevice *>(&failure) != nullptr)
      outcome = Outcome::has_no_device;
  }
  run_on_host(state.tuning.capabilities.usual());
  return outcome;
}

/// Tries the ways to find extents, the cheapest first.
void Runner::offload_somehow() {
  const LaunchData &data = closed_forms();
  touches_mapped_data |= !data.mapped.empty();
  if (!description.has_irregular_accesses()) {
    offload_as(data, {});
    return;
  }
  // Without a device, an inspector would run in vain.
  choose_device(data.mapped)
      .prepare_for(reinterpret_cast<const void *>(kernel.offload));

  const auto key = ExtentCache::key_of(description, launch, data, Side::device);
  const auto try_and_keep =
      [&](const std::optional<IrregularExtents> &extents) {
        if (!extents)
          return false;
        auto versions = ExtentCache::versions_of(*extents);
        if (!offload_with(*extents))
          return false;
        if (versions)
          state.extents.keep(key, *extents, std::move(*versions));
        return true;
      };
  const auto guess = guess_extents(description, data);
  if (const auto known = state.extents.find(key);
      known &&
      (!known->are_guessed || (guess && guess->accesses == known->accesses)) &&
      offload_with(*known))
    return;
  if (try_and_keep(guess))
    return;
  auto extents = extents_on_host();
  if (extents && description.inspector)
    extents->need_check = description.inspector->is_rounded;
  if (try_and_keep(extents))
    return;
  if (const auto whole = known_extents(description, data);
      whole && offload_with(*whole))
    return;

  touches_mapped_data |=
      !with(data, rough_extents(description, data)).mapped.empty();
  if (data.obstacle != nullptr)
    throw OffloadFailure(data.obstacle);
  throw OffloadFailure(
      std::string(no_extent) + ": " +
      (state.refusal != nullptr
           ? state.refusal
           : "it depends on data that the loop changes, or on rounding") +
      "; index a std::vector, or compute the subscripts in an earlier loop");
}

bool Runner::offload_with(const IrregularExtents &extents) {
  const LaunchData data = with(closed_forms(), extents);
  touches_mapped_data |= !data.mapped.empty();
  const bool has_run = offload_as(data, extents);
  if (extents.need_check)
    ++state.tuning.checks;
  return has_run;
}

bool Runner::offload_as(const LaunchData &data,
                        const IrregularExtents &extents) {
  if (description.is_written_for_host && !description.is_unified &&
      !data.mapped.empty())
    throw OffloadFailure("it may touch data that the application mapped");
  const bool is_tuners_choice = kernel.seq != nullptr && !state.tuning.forced &&
                                is_counted && data.mapped.empty();
  return offload({kernel.offload, on_device.teams, on_device.threads,
                  description, launch, data, extents, side_choice,
                  holds_residency, is_tuners_choice});
}

std::size_t Runner::bytes_to_copy(const LaunchData &data) const {
  if (description.is_unified)
    return 0;
  ByteRanges resident;
  const auto held = residency().lock();
  for (const AccessRange &access : data.accesses)
    for (const TrackedArray *array : residency().arrays_in(access.bytes))
      resident.add(array->bytes);
  const ByteUses uses = ByteUses(data.accesses) - resident;
  return uses.needed.size() + uses.written.size();
}

/// The kernel over no indices, as the runtime has no kernel of its own.
void Runner::launch_nothing() {
  constexpr int one_warp = 32;
  detail::Segment empty = launch.segment;
  empty.end = empty.begin;
  LaunchData data = closed_forms();
  data.accesses.clear();
  data.slots.clear();
  offload({kernel.offload, 1, one_warp, description, Launch{empty, launch.body},
           data, IrregularExtents{}, SideChoice::forced, false});
}

std::optional<double> Runner::rules_out_gpu(double seconds) try {
  std::size_t bytes = bytes_to_copy(closed_forms());
  Interconnect link = fastest_interconnect;
  if (link.seconds(bytes) < seconds)
    link = measured_interconnect(choose_device({}), [&] { launch_nothing(); });
  // An inspector would bring Resident arrays to the host.
  if (link.seconds(bytes) < seconds && !residency().has_changing_copies())
    if (const auto extents = extents_on_host())
      bytes = bytes_to_copy(with(closed_forms(), *extents));
  return link.seconds(bytes) < seconds ? std::nullopt
                                       : std::optional(link.seconds(bytes));
} catch (const OffloadFailure &) {
  return std::nullopt; // The trial meets the same, and reports it.
}

void Runner::report_unusable_gpu() {
  const std::string *cause = cuda::why_no_gpu();
  // A machine with no driver is not expected to have a GPU.
  if (cause != nullptr && !state.tuning.has_warned &&
      !settings().offload_is_disabled && cuda::has_driver() && !has_devices())
    report_failure(*cause);
  else if (!state.tuning.has_warned && libomptarget() == nullptr)
    report_failure("the program was linked without an offload target");
}

std::optional<TimedLaunch> Runner::timer_for(const Variant &variant) const {
  if (!is_counted || !settings().takes_profile())
    return std::nullopt;
  return std::optional<TimedLaunch>(LaunchKind{
      state.tuning.number(), variant, detail::size_class(launch.trips())});
}

void Runner::report_failure(const std::string &reason) {
  const auto describe = [&](const char *what) {
    return state.tuning.subject.location + ": the kernel " + what + ": " +
           reason;
  };
  if (!description.is_written_for_host &&
      (touches_mapped_data || !closed_forms().mapped.empty()))
    fail(describe("touches data that the application mapped to a device, but "
                  "cannot run there"));
  if (settings().offload_is_mandatory)
    fail(describe("cannot be offloaded, and OMP_TARGET_OFFLOAD is mandatory"));
  if (!state.tuning.has_warned.exchange(true))
    warn(describe("runs on host threads"));
}

} // namespace apollo::runtime
