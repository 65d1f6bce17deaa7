// Hands one of RAJA's loops to its plan.
//
// A *source* stands for the loop. It has the kernel's `Indices` and `Body`, and
// `with_body(use)`, which makes the body, calls `use(segment, body)`, and
// delivers any totals if that returns true.
#pragma once

#include <apollo/detail/guarantees.hpp>
#include <apollo/detail/launcher.hpp>
#include <apollo/detail/loop_timer.hpp>
#include <apollo/detail/raja/foreign_loops.hpp>
#include <apollo/detail/raja/multi_reducers.hpp>
#include <apollo/detail/raja/policies.hpp>
#include <apollo/detail/raja/thread_variables.hpp>

#include <type_traits>

namespace apollo::detail::raja {

template <class Tag, class Source>
using Whole =
    std::conditional_t<std::is_same_v<Tag, raja_sequential>, const Source &,
                       typename WithAnyBins<Source>::Type>;

template <class Tag, class Source>
using KernelFor = Loop<Tag, typename std::decay_t<Whole<Tag, Source>>::Indices,
                       typename std::decay_t<Whole<Tag, Source>>::Body>;

/// A plugin must see each loop, on the thread that RAJA would run it on.
template <class Kernel> bool has_plugins_to_call() {
  return (Launcher<Kernel>::findings & calls_plugins) != 0 && has_plugins();
}

/// Returns false, having done nothing, if RAJA is to run the loop.
template <class Tag, class Source>
bool run_plan([[maybe_unused]] const Source &source) {
  using Kernel = KernelFor<Tag, Source>;
  if constexpr (!Launcher<Kernel>::has_plan) {
    return false;
  } else {
    if (!may_replace_team() || raja::has_plugins_to_call<Kernel>())
      return false;
    if constexpr (runs_on<Tag, Team::own>)
      if (!Launcher<Kernel>::are_callees_certified())
        return false;
    const Whole<Tag, Source> whole{source};
    return whole.with_body(
        [](const Segment &segment, typename Kernel::Body &body) {
          if (segment.begin >= segment.end)
            return true;
          if constexpr (checks_overlap<Tag>)
            if (!Launcher<Kernel>::is_independent(segment, body))
              return false;
          Launcher<Kernel>::run(Kernel::Space::from(segment), body);
          return true;
        });
  }
}

/// Keeps Resident data on the host while RAJA runs a loop. Inside a kernel that
/// is analysed, or on a device, it is nothing. The compiler knows this name.
class HostData {
public:
  /// All of it, if any.
  explicit HostData(bool is_needed = true) {
    if (!is_analysed() && !is_on_device && is_needed &&
        has_residents_to_fetch())
      pin = begin_unplanned_loop();
  }

  /// What that loop touches, as far as its plan knows.
  template <class Tag, class Source>
  HostData(Tag /*policy*/, const Source &source) {
    constexpr bool is_needed =
        (Launcher<KernelFor<Tag, Source>>::findings & is_enclosed) == 0;
    if (!is_analysed() && !is_on_device && is_needed &&
        has_residents_to_fetch())
      pin = fetcher<Tag, Source>(source);
  }

  HostData(const HostData &) = delete;
  HostData &operator=(const HostData &) = delete;
  ~HostData() {
    if (!is_analysed() && !is_on_device && pin != nullptr)
      end_unplanned_loop(pin);
  }

  /// Not for `if constexpr`: a device pass must instantiate what the host does.
  static constexpr bool is_on_device = in_device_code();

private:
  template <class Tag, class Source>
  [[gnu::noinline, gnu::cold]] static void *fetch(const Source &source) {
    using Kernel = KernelFor<Tag, Source>;
    void *pin = nullptr;
    const Whole<Tag, Source> whole{source};
    whole.with_body([&](const Segment &segment, typename Kernel::Body &body) {
      if (segment.begin < segment.end)
        pin = Launcher<Kernel>::fetch_data(segment, body);
      return false;
    });
    return pin;
  }

  /// Through a pointer, Clang does not check it as if it were device code.
  template <class Tag, class Source>
  static constexpr auto *fetcher = &fetch<Tag, Source>;

  void *pin = nullptr;
};

/// Runs a loop that forks its own team, or a sequential one.
template <class Tag, class Source, class AsWritten>
[[gnu::always_inline]] inline void launch(const Source &source,
                                          AsWritten as_written) {
  if constexpr (runs_on<Tag, Team::own>) {
    const WithThreadVariables<Source, PartKind::reducer> own{source};
    using Own = std::decay_t<decltype(own)>;
    if (raja::run_plan<Tag>(own))
      return;
    const HostData kept(Tag(), own);
    const LoopTimer timer(Launcher<KernelFor<Tag, Own>>::timer);
    as_written();
  } else {
    const HostData kept(Tag(), source);
    as_written();
  }
}

} // namespace apollo::detail::raja
