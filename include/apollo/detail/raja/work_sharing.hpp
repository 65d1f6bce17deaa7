// A region whose threads differ only in their shares of its loops is run once,
// by the calling thread, and each of those loops is a launch of its own. The
// compiler checks that on the IR (lib/Analyse/TeamCode.h).
#pragma once

#include <apollo/detail/omp_team.hpp>
#include <apollo/detail/raja/launch.hpp>

#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

/// Whether this thread is running a region for all.
inline thread_local bool is_whole_team = false;

class WholeTeam {
public:
  explicit WholeTeam(bool is_now) : was(std::exchange(is_whole_team, is_now)) {}
  WholeTeam(const WholeTeam &) = delete;
  WholeTeam &operator=(const WholeTeam &) = delete;
  ~WholeTeam() { is_whole_team = was; }

private:
  bool was;
};

// The analysis of a region knows these four names. To that of any other code
// the barriers show that it has a part in a team.

inline void reserve_for_loops(const void * /*memory*/) noexcept {}

template <class Index>
Index any_index(std::int64_t begin, std::int64_t /*end*/) noexcept {
#pragma omp barrier
  return static_cast<Index>(begin);
}

inline unsigned char left_by_loop() noexcept {
#pragma omp barrier
  return 0;
}

template <class Kernel, class Body, class Index>
void team_iteration(Body &body, Index i) noexcept {
  detail::iterate(body, i);
}

/// A region as a kernel's body. `Code` does with the user's callable what each
/// thread would. The compiler knows this name, and examines `run`.
template <class Func, class Code> struct Region {
  void operator()(int /*once*/) const { run(body, code); }

  // NOLINTNEXTLINE(bugprone-exception-escape): none may leave an OpenMP region
  static void run(const Func &body, Code code) noexcept { code(body); }

  const Func &body;
  Code code;
};

/// Returns false, having done nothing, if RAJA is to run the region.
template <class Func, class Code>
bool run_once([[maybe_unused]] const Func &body, [[maybe_unused]] Code code) {
  using Kernel = Loop<raja_region, int, Region<Func, Code>>;
  constexpr unsigned found = Launcher<Kernel>::findings;
  if constexpr ((found & may_run_once) == 0) {
    return false;
  } else {
    // A loop that falls back to `omp for` must not join an outer team.
    if (omp_get_active_level() != 0 || !may_replace_team() ||
        raja::has_plugins_to_call<Kernel>())
      return false;
    const HostData kept((found & reads_data) != 0);
    const WholeTeam alone(true);
    Kernel::Body::run(body, code);
    return true;
  }
}

/// Runs a loop that the threads of a region share. If the region runs once and
/// the plan declines, `omp for` runs the whole loop in order.
template <class Tag, class Source, class AsWritten>
void share(const Source &source, AsWritten as_written) {
  const WithThreadVariables<Source, PartKind::reference> own{source};
  using Own = std::decay_t<decltype(own)>;
  if (is_analysed()) {
    own.with_body([](const Segment &segment, typename Own::Body &body) {
      using Index = typename SpaceTraits<typename Own::Indices>::Index;
      raja::team_iteration<KernelFor<Tag, Own>>(
          body, raja::any_index<Index>(segment.begin, segment.end));
      return false;
    });
    return;
  }
  if (is_whole_team) {
    const WholeTeam in_loop(false);
    if (raja::run_plan<Tag>(own))
      return;
  }
  const HostData kept;
  const LoopTimer timer(Launcher<KernelFor<Tag, Own>>::timer);
  as_written();
}

} // namespace apollo::detail::raja
