#include "kernel/threads.hpp"

#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/routes.hpp>

#include <omp.h>

#include <algorithm>
#include <climits>
#include <vector>

namespace apollo::runtime {
namespace {

/// Where a schedule is given no chunk size.
constexpr std::uint64_t chunks_for_each_thread = 32;

/// How much of one thread's equal part has been taken, by any thread.
struct alignas(64) Claim {
  detail::Atomic<std::uint64_t> trips;
};

/// One cache line, because each that a thread must fetch from the caller adds
/// to the cost of a fork.
struct alignas(64) SharedLoop {
  detail::Range<std::uint64_t> all() const { return {0, trips}; }

  void run_piece(std::uint64_t first, std::uint64_t count) const {
    detail::Segment piece = whole == nullptr ? detail::Segment() : *whole;
    piece.begin = static_cast<std::int64_t>(begin + first);
    piece.end = static_cast<std::int64_t>(begin + first + count);
    const auto run = [&](std::uint64_t /*unused*/) { part(piece, body); };
    thrown->iterate(run, first, first);
  }

  void run_equal_part() const {
    const auto own = detail::own_part(all());
    if (own.begin != own.end)
      run_piece(own.begin, own.end - own.begin);
  }

  void run_chunks_in_turn() const {
    const std::uint64_t chunks = ((trips - 1) / chunk) + 1;
    for (auto number = static_cast<std::uint64_t>(omp_get_thread_num());
         number < chunks; number += omp_get_num_threads())
      run_piece(number * chunk,
                std::min<std::uint64_t>(chunk, trips - (number * chunk)));
  }

  void claim_chunks_of(unsigned owner, unsigned threads) const {
    const auto [first, last] = detail::part_of(all(), owner, threads);
    const std::uint64_t size = last - first;
    detail::Atomic<std::uint64_t> &claimed = claims[owner].trips;
    for (std::uint64_t seen = 0; (seen = claimed.peek()) < size;) {
      const std::uint64_t count =
          schedule == Schedule::guided
              ? std::max<std::uint64_t>(chunk, (size - seen) / 2)
              : chunk;
      if (const std::uint64_t at = claimed.add(count) - count; at < size)
        run_piece(first + at, std::min(count, size - at));
    }
  }

  /// Its own equal part comes first, so that data stays in the cache where the
  /// loops before and after want it.
  void claim_chunks() const {
    const auto threads = static_cast<unsigned>(omp_get_num_threads());
    const auto own = static_cast<unsigned>(omp_get_thread_num());
    for (unsigned ahead = 0; ahead < threads; ++ahead)
      claim_chunks_of((own + ahead) % threads, threads);
  }

  /// The body is given again so that both cache lines are fetched at once.
  void run(const void *same_body) const {
    __builtin_prefetch(same_body);
    if (chunk == 0)
      run_equal_part();
    else if (schedule == Schedule::equal_parts)
      run_chunks_in_turn();
    else
      claim_chunks();
  }

  detail::HostVariant part;
  void *body;
  /// Null for a plain range.
  const detail::Segment *whole;
  detail::FirstException<std::uint64_t> *thrown;
  Claim *claims;
  std::uint64_t begin;
  std::uint64_t trips;
  std::uint32_t chunk;
  Schedule schedule;
};
static_assert(sizeof(SharedLoop) == 64);

std::uint32_t chunk_of(const Variant &variant, std::uint64_t trips) {
  if (variant.chunk != 0 || variant.schedule == Schedule::equal_parts)
    return variant.chunk;
  return std::min<std::uint64_t>(
      (trips / (chunks_for_each_thread * omp_get_max_threads())) + 1, INT_MAX);
}

} // namespace

void run_on_threads(const Variant &variant, detail::HostVariant part,
                    const detail::Segment &segment, void *body) {
  const std::uint64_t trips = detail::trip_count(segment.begin, segment.end);
  detail::FirstException<std::uint64_t> thrown;
  std::vector<Claim> claims(
      variant.schedule == Schedule::equal_parts ? 0 : omp_get_max_threads());
  const SharedLoop loop{part,
                        body,
                        segment.kind == detail::SegmentKind::range ? nullptr
                                                                   : &segment,
                        &thrown,
                        claims.data(),
                        static_cast<std::uint64_t>(segment.begin),
                        trips,
                        chunk_of(variant, trips),
                        variant.schedule};

  // NOLINTNEXTLINE(bugprone-branch-clone): it does not see the directives
  if (variant.threads == 0 || variant.threads >= omp_get_max_threads()) {
#pragma omp parallel firstprivate(body)
    loop.run(body);
  } else {
#pragma omp parallel num_threads(variant.threads) firstprivate(body)
    loop.run(body);
  }
  thrown.rethrow();
}

} // namespace apollo::runtime
