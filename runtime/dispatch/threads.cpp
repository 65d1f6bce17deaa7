#include "dispatch/threads.hpp"

#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/routes.hpp>

#include <omp.h>

#include <algorithm>

namespace apollo::runtime {
namespace {

/// Where a schedule is given no chunk size.
constexpr std::uint64_t chunks_for_each_thread = 32;

/// One cache line, because each that a thread must fetch from the caller adds
/// to the cost of a fork.
struct alignas(64) SharedLoop {
  void run_piece(std::uint64_t first, std::uint64_t count) const {
    detail::Segment piece = is_plain_range ? detail::Segment() : *whole;
    piece.begin = static_cast<std::int64_t>(begin + first);
    piece.end = static_cast<std::int64_t>(begin + first + count);
    const auto run = [&](std::uint64_t /*unused*/) { part(piece, body); };
    thrown->iterate(run, first, first);
  }

  void run_equal_part() const {
    const auto own = detail::own_part(detail::Range<std::uint64_t>{0, trips});
    if (own.begin != own.end)
      run_piece(own.begin, own.end - own.begin);
  }

  void run_chunks() const {
    const std::uint64_t chunks = ((trips - 1) / chunk) + 1;
    const auto run_chunk = [this](std::uint64_t number) {
      run_piece(number * chunk, std::min(chunk, trips - (number * chunk)));
    };
    // NOLINTBEGIN(bugprone-branch-clone): it does not see the directives
    if (schedule == Schedule::dynamic) {
#pragma omp for schedule(dynamic) nowait
      for (std::uint64_t number = 0; number < chunks; ++number)
        run_chunk(number);
    } else if (schedule == Schedule::guided) {
#pragma omp for schedule(guided) nowait
      for (std::uint64_t number = 0; number < chunks; ++number)
        run_chunk(number);
    } else {
#pragma omp for schedule(static, 1) nowait
      for (std::uint64_t number = 0; number < chunks; ++number)
        run_chunk(number);
    }
    // NOLINTEND(bugprone-branch-clone)
  }

  void run() const { chunk == 0 ? run_equal_part() : run_chunks(); }

  detail::HostVariant part;
  void *body;
  const detail::Segment *whole;
  detail::FirstException<std::uint64_t> *thrown;
  std::uint64_t begin;
  std::uint64_t trips;
  std::uint64_t chunk;
  Schedule schedule;
  bool is_plain_range;
};

} // namespace

void run_on_threads(const Variant &variant, detail::HostVariant part,
                    const detail::Segment &segment, void *body) {
  const std::uint64_t trips = detail::trip_count(segment.begin, segment.end);
  auto chunk = static_cast<std::uint64_t>(variant.chunk);
  if (chunk == 0 && variant.schedule != Schedule::equal_parts)
    chunk = (trips / (chunks_for_each_thread * omp_get_max_threads())) + 1;
  detail::FirstException<std::uint64_t> thrown;
  const SharedLoop loop{part,
                        body,
                        &segment,
                        &thrown,
                        static_cast<std::uint64_t>(segment.begin),
                        trips,
                        chunk,
                        variant.schedule,
                        segment.kind == detail::SegmentKind::range};

  // NOLINTNEXTLINE(bugprone-branch-clone): it does not see the directives
  if (variant.threads == 0 || variant.threads >= omp_get_max_threads()) {
#pragma omp parallel
    loop.run();
  } else {
#pragma omp parallel num_threads(variant.threads)
    loop.run();
  }
  thrown.rethrow();
}

} // namespace apollo::runtime
