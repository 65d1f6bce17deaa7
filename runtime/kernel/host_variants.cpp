#include "kernel/host_variants.hpp"

#include "kernel/block_partials.hpp"
#include "kernel/threads.hpp"
#include "support/watch.hpp"

#include <apollo/detail/float_environment.hpp>

#include <omp.h>

#include <algorithm>
#include <cstddef>
#include <memory>

namespace apollo::runtime {
namespace {

/// A loop in blocks of equal size, but for the last.
struct Blocks {
  std::uint64_t trips() const {
    return detail::trip_count(whole.begin, whole.end);
  }
  std::uint64_t count() const { return ((trips() - 1) / size) + 1; }

  detail::Segment part(std::uint64_t first, std::uint64_t end) const {
    const auto begin = static_cast<std::uint64_t>(whole.begin);
    detail::Segment piece = whole;
    piece.begin = static_cast<std::int64_t>(begin + (first * size));
    piece.end = static_cast<std::int64_t>(
        begin + (end == count() ? trips() : end * size));
    return piece;
  }

  /// Calls `run(first, end)` for pieces of whole blocks.
  template <class Run> void share_out(Variant variant, Run run) const {
    if (variant.kind != VariantKind::omp)
      return run(0, count());
    if (variant.chunk != 0)
      variant.chunk = static_cast<int>(((variant.chunk - 1) / size) + 1);
    run_on_threads(
        variant,
        [](const detail::Segment &numbers, void *erased) {
          (*static_cast<Run *>(erased))(numbers.begin, numbers.end);
        },
        {0, static_cast<std::int64_t>(count())}, &run);
  }

  detail::Segment whole;
  std::uint64_t size;
};

/// Small enough to even out the threads' work. It does not change the total.
std::uint64_t iterations_in_subtotal(std::uint64_t trips) {
  const auto each = trips / static_cast<std::uint64_t>(omp_get_max_threads());
  if (each < 4 * detail::tile_size)
    return 1;
  std::uint64_t size = detail::tile_size;
  while (each / size >= 64)
    size *= 2;
  return size;
}

void run_tiles_on_threads(const detail::TiledTotals &totals,
                          const Variant &variant, detail::HostVariant code,
                          const detail::Segment &segment, void *body) {
  const Blocks blocks{segment, iterations_in_subtotal(detail::trip_count(
                                   segment.begin, segment.end))};
  const std::unique_ptr<char[]> room(new char[blocks.count() * totals.size]);
  blocks.share_out(variant, [=, all = room.get(), size = totals.size](
                                std::uint64_t first, std::uint64_t end) {
    detail::Segment piece = blocks.part(first, end);
    piece.subtotals = {all + (first * size), blocks.size};
    code(piece, body);
  });
  totals.finish({room.get(), blocks.size}, blocks.count(), body);
}

/// Here the size does change the total, so only the range decides it.
void run_with_block_partials(const Variant &variant, detail::HostVariant code,
                             const detail::Segment &segment, void *body) {
  const std::uint64_t trips = detail::trip_count(segment.begin, segment.end);
  const std::uint64_t most = std::clamp<std::uint64_t>(trips / 256, 256, 4096);
  const Blocks blocks{segment, ((trips - 1) / most) + 1};
  LoopPartials partials(blocks.count());
  blocks.share_out(variant, [&](std::uint64_t first, std::uint64_t end) {
    PiecePartials piece(partials, first);
    for (std::uint64_t block = first; block < end; ++block) {
      piece.start(block);
      code(blocks.part(block, block + 1), body);
    }
  });
}

detail::HostVariant code_of(const detail::Kernel &kernel,
                            const Variant &variant) {
  if (kernel.scalar != nullptr && !detail::has_default_float_environment())
    return kernel.scalar;
  if (variant.code == Code::private_copies)
    return kernel.privatised;
  return variant.kind == VariantKind::seq || variant.code == Code::seq
             ? kernel.seq
             : kernel.simd[static_cast<std::size_t>(variant.isa)];
}

} // namespace

void run_host_variant(const detail::Kernel &kernel, const Variant &variant,
                      const detail::Segment &segment, void *body) {
  const detail::HostVariant code = code_of(kernel, variant);
  if (is_watching(kernel.watch & detail::watch_reducers))
    run_with_block_partials(variant, code, segment, body);
  else if (variant.kind != VariantKind::omp)
    code(segment, body);
  else if (kernel.totals != nullptr)
    run_tiles_on_threads(*kernel.totals, variant, code, segment, body);
  else
    run_on_threads(variant, code, segment, body);
}

} // namespace apollo::runtime
