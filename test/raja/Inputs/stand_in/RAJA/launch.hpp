#pragma once

#include "RAJA/forall.hpp"

#include <cstddef>
#include <vector>

#define RAJA_TEAM_SHARED

namespace RAJA {

template <class Host> struct LaunchPolicy {
  using host_policy_t = Host;
};
template <class Host> struct LoopPolicy : LaunchPolicy<Host> {};

struct Teams {
  explicit Teams(int /*count*/ = 1) {}
};
using Threads = Teams;

struct LaunchParams {
  LaunchParams() = default;
  LaunchParams(Teams /*teams*/, Threads /*threads*/, std::size_t bytes = 0)
      : shared_mem_size(bytes) {}

  std::size_t shared_mem_size = 0;
};

struct LaunchContext {
  template <class T> T *getSharedMemory(std::size_t count) {
    void *start = static_cast<char *>(shared_mem_ptr) + shared_mem_offset;
    shared_mem_offset += count * sizeof(T);
    return static_cast<T *>(start);
  }
  void releaseSharedMemory() { shared_mem_offset = 0; }
  void teamSync() {}

  std::size_t shared_mem_offset = 0;
  void *shared_mem_ptr = nullptr;
};

template <class Policy> struct LaunchExecute {
  template <class Body, class Pack>
  static Done exec(resources::Host host, const LaunchParams &shape,
                   const Body &body, Pack &pack) {
    const auto run = [&, own = body] {
      std::vector<char> memory(shape.shared_mem_size);
      internal::with_arguments(pack, [&](auto &...totals) {
        own(LaunchContext{0, memory.data()}, totals...);
      });
    };
    if constexpr (__is_same(Policy, omp_launch_t))
      RAJA::region<omp_parallel_region>(run);
    else
      run();
    return host;
  }
};

template <class Policy, class... Rest>
void launch(const LaunchParams &shape, Rest &&...rest) {
  const util::PluginContext context;
  auto body = detail::last_of(rest...);
  auto pack = detail::all_but_last(rest...);
  util::callPreLaunchPlugins(context);
  using Execute = LaunchExecute<typename Policy::host_policy_t>;
  Execute::exec(resources::Host(), shape, body, pack);
  util::callPostLaunchPlugins(context);
}

template <class Policy, class Segment> struct LoopExecute {
  template <class Body>
  static void exec(const LaunchContext & /*context*/, const Segment &segment,
                   const Body &body) {
    internal::run_plainly(Policy(), segment, body);
  }
};

template <class Policy, class Segment> struct TileExecute {
  template <class Body>
  static void exec(const LaunchContext & /*context*/, int size,
                   const Segment &segment, const Body &body) {
    internal::run_plainly(
        Policy(), RangeStrideSegment(0, segment.end() - segment.begin(), size),
        [=](Index_type first) { body(segment.slice(first, size)); });
  }
};

// These have only their names.
template <class Policy, class Segment> struct LoopICountExecute;
template <class Policy, class Segment> struct TileTCountExecute;

template <class Policy, class Segment, class Body>
void loop(const LaunchContext &context, const Segment &segment,
          const Body &body) {
  LoopExecute<typename Policy::host_policy_t, Segment>::exec(context, segment,
                                                             body);
}

template <class Policy, class Segment, class Body>
void tile(const LaunchContext &context, int size, const Segment &segment,
          const Body &body) {
  TileExecute<typename Policy::host_policy_t, Segment>::exec(context, size,
                                                             segment, body);
}

} // namespace RAJA
