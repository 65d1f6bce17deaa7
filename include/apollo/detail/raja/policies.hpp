// The policy tags of RAJA's kernels, and what RAJA's own policies promise. The
// compiler knows the tags' names, and the numbers here.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/policy_traits.hpp>

#include <cstdint>

namespace apollo::detail {
namespace raja {

/// Which iterations one thread is sure to run in order.
enum class Order : std::uint8_t {
  none,
  /// One block of them, of no promised size
  shares,
  chunks,
};

/// Whose threads a loop runs on.
enum class Team : bool { own, of_region };

/// What the compiler has found out about a kernel.
enum Finding : std::uint8_t {
  /// It has a RAJA loop in it, and so would call any plugins.
  calls_plugins = 1,
  /// It runs only inside a loop that has seen to the data.
  is_enclosed = 2,
  /// It is a region that one thread may run for all.
  may_run_once = 4,
  /// It is a region that reads data outside its loops.
  reads_data = 8,
};

} // namespace raja

/// As auto_exec, but each thread runs a copy of the body, and the loop means
/// the host's data even where the application has mapped it.
template <raja::Order Promised, raja::Team Threads> struct raja_parallel {};
/// RAJA runs it, and its plan only knows its data.
struct raja_sequential {};
/// No loop, but the code around loops that a team shares.
struct raja_region {};

template <raja::Order Promised, raja::Team Threads>
inline constexpr bool may_offload<raja_parallel<Promised, Threads>> = true;
template <raja::Order Promised, raja::Team Threads>
inline constexpr bool copies_body<raja_parallel<Promised, Threads>> = true;

namespace raja {

/// Whether a launch must show that its arrays do not overlap. In a region only
/// one thread could run it otherwise, so there that needs a promise.
template <class Tag> inline constexpr bool checks_overlap = false;
template <Order Promised, Team Threads>
inline constexpr bool checks_overlap<raja_parallel<Promised, Threads>> =
    Promised == Order::chunks ||
    (Promised == Order::shares && Threads == Team::own);

template <class Schedule> inline constexpr Order order_in = Order::chunks;
template <>
inline constexpr Order order_in<RAJA::policy::omp::Auto> = Order::none;
template <int Chunk>
inline constexpr Order order_in<RAJA::policy::omp::Static<Chunk>> =
    Chunk > 0 ? Order::chunks : Order::shares;
template <int Chunk>
inline constexpr Order order_in<RAJA::policy::omp::Dynamic<Chunk>> =
    Chunk > 1 ? Order::chunks : Order::none;
template <int Chunk>
inline constexpr Order order_in<RAJA::policy::omp::Guided<Chunk>> =
    Chunk > 1 ? Order::chunks : Order::none;

/// Void for a policy that Apollo does not know.
template <class Policy> struct TagOf {
  using Type = void;
};
template <> struct TagOf<RAJA::seq_exec> {
  using Type = raja_sequential;
};
template <> struct TagOf<RAJA::simd_exec> {
  using Type = raja_sequential;
};
template <class Schedule>
struct TagOf<RAJA::omp_parallel_exec<RAJA::omp_for_schedule_exec<Schedule>>> {
  using Type = raja_parallel<order_in<Schedule>, Team::own>;
};
template <class Schedule> struct TagOf<RAJA::omp_for_schedule_exec<Schedule>> {
  using Type = raja_parallel<order_in<Schedule>, Team::of_region>;
};
template <class Schedule>
struct TagOf<RAJA::omp_for_nowait_schedule_exec<Schedule>>
    : TagOf<RAJA::omp_for_schedule_exec<Schedule>> {};

template <class Policy> using Tag = typename TagOf<Policy>::Type;

template <class Tag, Team Threads> inline constexpr bool runs_on = false;
template <Order Promised, Team Threads>
inline constexpr bool runs_on<raja_parallel<Promised, Threads>, Threads> = true;

} // namespace raja
} // namespace apollo::detail
