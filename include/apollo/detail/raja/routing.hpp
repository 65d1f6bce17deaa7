// Takes over RAJA's parallel loops without touching RAJA's text or the user's.
//
// Every RAJA::forall ends in an unqualified call of forall_impl, which Clang
// resolves at the end of the file. These overloads are found through the pack
// of parameters, and are more specialised than RAJA's, which a qualified call
// still reaches. So RAJA's plugins, resources and index sets work as before.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/guarantees.hpp>
#include <apollo/detail/raja/launch.hpp>

#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

/// Whether iterations that one thread is sure to run in order may depend on
/// each other.
template <class Schedule> inline constexpr bool promises_order = true;
template <>
inline constexpr bool promises_order<RAJA::policy::omp::Auto> = false;
template <int Chunk>
inline constexpr bool promises_order<RAJA::policy::omp::Dynamic<Chunk>> =
    Chunk > 1;
template <int Chunk>
inline constexpr bool promises_order<RAJA::policy::omp::Guided<Chunk>> =
    Chunk > 1;

template <class Schedule>
using PolicyFor = std::conditional_t<promises_order<Schedule>,
                                     raja_scheduled_exec, raja_parallel_exec>;

template <class Func> inline constexpr bool counts_iterations = false;
template <class Range, class Body, class Index>
inline constexpr bool
    counts_iterations<RAJA::detail::icount_adapter<Range, Body, Index>> = true;

/// RAJA moves the body into a plain loop, and lends it to each segment of an
/// index set. A wrong guess would only cost time.
template <class Func>
inline constexpr bool is_in_set =
    std::is_lvalue_reference_v<Func> && !counts_iterations<std::decay_t<Func>>;

template <class Func> inline constexpr bool is_in_work_group = false;
template <class Body, class Index, class... Arguments>
inline constexpr bool is_in_work_group<
    RAJA::detail::HoldBodyArgs_host<Body, Index, Arguments...>> = true;

/// Not the loop over an index set's segments, a statement of a RAJA::kernel or
/// a part of a work group. The compiler guards those as a whole.
template <class Container, class Func>
inline constexpr bool is_users_loop =
    !RAJA::type_traits::is_index_set<Container>::value &&
    !std::is_base_of_v<RAJA::internal::GenericWrapperBase,
                       std::decay_t<Func>> &&
    !is_in_work_group<std::decay_t<Func>>;

class RunningSet {
public:
  explicit RunningSet(std::size_t segments)
      : outer(std::exchange(segments_in_set, segments)) {}
  RunningSet(const RunningSet &) = delete;
  RunningSet &operator=(const RunningSet &) = delete;
  ~RunningSet() { segments_in_set = outer; }

private:
  std::size_t outer;
};

} // namespace apollo::detail::raja

namespace RAJA::expt {

template <class Schedule, class Container, class Func, class... Params>
std::enable_if_t<apollo::detail::raja::is_users_loop<Container, Func>,
                 resources::EventProxy<resources::Host>>
forall_impl(resources::Host host,
            const omp_parallel_exec<omp_for_schedule_exec<Schedule>> &exec,
            Container &&container, Func &&body,
            ForallParamPack<Params...> params) {
  namespace ours = apollo::detail::raja;
  if constexpr ((ours::is_known_param<Params> && ...) &&
                !std::is_const_v<std::remove_reference_t<Func>> &&
                !RAJA::internal::has_privatizer<std::decay_t<Func>>::value)
    if (apollo::detail::may_replace_team() &&
        ours::launch<ours::PolicyFor<Schedule>, ours::is_in_set<Func>>(
            container, body, params))
      return resources::EventProxy<resources::Host>(host);

  const apollo::detail::UnplannedLoop unplanned;
  return RAJA::policy::omp::forall_impl(host, exec,
                                        std::forward<Container>(container),
                                        std::forward<Func>(body), params);
}

template <class... Segments, class Func>
resources::EventProxy<resources::Host>
forall_impl(resources::Host host, const seq_exec &exec,
            const TypedIndexSet<Segments...> &set, Func &&run_segment,
            ForallParamPack<> params) {
  const apollo::detail::raja::RunningSet running(set.getNumSegments());
  return RAJA::policy::sequential::forall_impl(
      host, exec, set, std::forward<Func>(run_segment), params);
}

} // namespace RAJA::expt
