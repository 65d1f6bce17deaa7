#include "check/results/result_check.hpp"

#include "check/common/summary.hpp"
#include "check/results/comparison.hpp"
#include "check/results/coverage.hpp"
#include "kernel/kernel_state.hpp"
#include "kernel/launch_observer.hpp"
#include "support/offload_failure.hpp"
#include "support/scope_exit.hpp"
#include "support/settings.hpp"
#include "support/watch.hpp"

#include <algorithm>
#include <cfenv>
#include <exception>
#include <memory>

namespace apollo::runtime {
namespace {

/// A check that cannot be made does not stop the launch. It neither traps nor
/// leaves a flag or an errno behind.
template <class Work> void try_to_check(const KernelTuning &kernel, Work work) {
  const auto kept_errno = preserve_errno();
  std::fenv_t environment{};
  std::feholdexcept(&environment);
  const ScopeExit undo([&] { std::fesetenv(&environment); });
  try {
    work();
  } catch (const std::bad_alloc &) {
    note_not_compared(kernel, "there is no memory for a copy of its data");
  } catch (const std::exception &obstacle) {
    note_not_compared(kernel, obstacle.what());
  }
}

std::vector<Variant> variants_to_check(const detail::Kernel &kernel,
                                       const KernelTuning &tuning) {
  const bool is_tuned = kernel.seq != nullptr;
  if (tuning.forced && is_tuned)
    return {*tuning.forced};
  std::vector<Variant> all;
  for (const Variant &variant : tuning.variants)
    if (is_tuned || variant == Variant{variant.kind})
      all.push_back(variant);
  return all;
}

constexpr std::array<std::pair<Interleaving, const char *>, 3> interleavings{{
    {Interleaving::backwards, "running its iterations from last to first"},
    {Interleaving::halves_at_once,
     "running the two halves of its iterations as if at the same time"},
    {Interleaving::neighbours_at_once,
     "running neighbouring iterations as if at the same time"},
}};

constexpr const char *dependence_advice =
    "so its iterations depend on each other; store to another array than it "
    "loads from, use atomics or a reducer, or make the loop serial";

class SampledLaunch {
public:
  SampledLaunch(detail::Kernel &kernel, const Launch &launch,
                const Variant &variant, std::uint64_t number)
      : tuning(KernelState::of(kernel).tuning),
        description(KernelState::of(kernel).description),
        arithmetic(kernel.result_info->arithmetic),
        variants(variants_to_check(kernel, tuning)), launched(variant),
        number(number), replay(kernel, launch,
                               variant.kind == VariantKind::offload &&
                                       !description.is_written_for_host
                                   ? Side::device
                                   : Side::host) {}

  /// The interleavings come first: they fail alike in every run, and before a
  /// wrong subscript can do harm.
  void check_on_copy() {
    const Variant parallel = variant_for_interleavings();
    try {
      comparison = std::make_unique<Comparison>(replay);
      if (parallel.kind != VariantKind::seq)
        check_interleavings(parallel);
    } catch (const OutOfBoundsAccess &access) {
      report(parallel,
             "it touches " + access.element +
                 " only because of what another iteration has stored",
             "following its subscripts", dependence_advice);
    }
    for (const Variant &variant : variants)
      check_variant(variant);

    const TouchedData &data = replay.original;
    for (const CopiedSection &section : replay.copy.written)
      if (const Pointee *pointee = data.arrays[section.array].pointee;
          pointee != nullptr && pointee->is_partial)
        note_left_out(tuning, "not the unions and bit-fields in '" +
                                  std::string(pointee->name) + "'");
    note_compared(tuning);
  }

  /// Other threads may have added to an atomic's target. And to tell rounding
  /// from a fault takes more runs, which can no longer be made in place.
  void check_application() {
    if (description.has_atomics || replay.copy.writes_in_place ||
        std::uncaught_exceptions() > exceptions)
      return;
    compare(replay.application_results(comparison->serial_results()), launched,
            inexact_in(launched), "the launch itself",
            "the variant was right on a copy of the data; did host code change "
            "a Resident array without host_changed()?");
  }

  const KernelTuning &tuning;

private:
  /// One that is allowed to run the iterations in such a way.
  Variant variant_for_interleavings() const {
    const Variant usual = tuning.capabilities.usual();
    const bool is_usual_checked =
        std::find(variants.begin(), variants.end(), usual) != variants.end();
    return is_usual_checked && tuning.capabilities.has_seq ? usual : launched;
  }

  /// In any order, but with the serial loop's own code.
  Inexact inexact_in_any_order() const {
    return {arithmetic.order_matters,
            arithmetic.order_matters && !description.has_atomics};
  }

  Inexact inexact_in(const Variant &variant) const {
    if (variant.kind == VariantKind::offload || arithmetic.is_fast_math)
      return {true, arithmetic.rounds};
    return inexact_in_any_order();
  }

  void check_interleavings(const Variant &parallel) {
    for (const auto &[interleaving, how] : interleavings)
      if (interleaving == Interleaving::backwards || !description.has_atomics)
        compare(replay.run(interleaving), parallel, inexact_in_any_order(), how,
                dependence_advice);
  }

  void check_variant(const Variant &variant) try {
    compare(replay.run(variant), variant, inexact_in(variant),
            "running the variant on a copy of the data",
            "either its iterations depend on each other, its behaviour is "
            "undefined, or Apollo is at fault");
  } catch (const OffloadFailure &failure) {
    note_left_out(tuning, std::string("not on the device: ") + failure.what());
  }

  void compare(const Results &results, const Variant &variant, Inexact inexact,
               const char *how, const char *advice) {
    const auto found = comparison->first_difference(results, inexact);
    if (found && found->is_certain)
      report(variant,
             "the first difference is in " + found->element + ": " +
                 found->serial_value + " in the serial loop, but " +
                 found->value,
             how, advice);
    if (found)
      note_left_out(tuning, "some results differ by more than usual, but "
                            "rounding cannot be ruled out");
  }

  [[noreturn]] void report(const Variant &variant, const std::string &finding,
                           const char *how, const char *advice) const {
    report_violation(
        "the kernel at " + name_of(tuning) +
        " differs from the serial loop in variant " + variant.name() + "\n  " +
        finding + "\n  this was found in launch " + std::to_string(number) +
        ", of " +
        counted(replay.original.launch.trips(), "iteration", "iterations") +
        ", by " + how + "\n  " + advice);
  }

  const Description &description;
  const detail::results::Arithmetic arithmetic;
  const std::vector<Variant> variants;
  const Variant launched;
  const std::uint64_t number;
  const int exceptions = std::uncaught_exceptions();
  Replay replay;
  std::unique_ptr<Comparison> comparison;
};

class ResultObserver final : public LaunchObserver {
public:
  explicit ResultObserver(std::unique_ptr<SampledLaunch> sampled)
      : sampled(std::move(sampled)) {}
  ~ResultObserver() override {
    try_to_check(sampled->tuning,
                 [&] { std::exchange(sampled, {})->check_application(); });
  }

private:
  std::unique_ptr<SampledLaunch> sampled;
};

std::unique_ptr<LaunchObserver> check_results(detail::Kernel &kernel,
                                              const Launch &launch,
                                              const Variant &variant) {
  if (kernel.result_info == nullptr)
    return nullptr;
  const KernelState &state = KernelState::of(kernel);
  const std::uint64_t number = sample_launch(state.tuning, launch.trips());
  if (number == 0)
    return nullptr;
  std::unique_ptr<LaunchObserver> observer;
  try_to_check(state.tuning, [&] {
    if (kernel.result_info->obstacle != nullptr)
      throw CannotCheck(kernel.result_info->obstacle);
    auto sampled =
        std::make_unique<SampledLaunch>(kernel, launch, variant, number);
    sampled->check_on_copy();
    observer = std::make_unique<ResultObserver>(std::move(sampled));
  });
  return observer;
}

} // namespace

void start_result_check() {
  is_checking_results = true;
  observe_launch = check_results;
  watch(detail::watch_results, true);
  summarise_at_exit<print_coverage>();
}

} // namespace apollo::runtime
