// Adds floating-point terms in an order that their positions alone fix, so that
// neither vectors nor threads change a bit of the total:
//
//   - A loop only stores each iteration's term, in tiles of 256.
//   - A tile is added in 16 lanes, and then its last few terms in order.
//   - The totals of the tiles are added pairwise. So a thread can add 2^k tiles
//     by itself, if it starts at a multiple of that.
//
// Minima and maxima go the same way, because of the two zeros.
#pragma once

#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/kernel.hpp>
#include <apollo/detail/tile.hpp>
#include <apollo/detail/totals.hpp>

#include <cstddef>
#include <cstdint>

namespace apollo::detail {

/// A tile for each reducer.
template <class... Ops> struct Terms {
  void take(std::size_t /*k*/) {}
  void set(std::size_t /*k*/, TotalsOf<> /*from*/) {}
  void get(std::size_t /*k*/, TotalsOf<> & /*to*/) const {}
  void add_up(std::size_t /*count*/, TotalsOf<> & /*to*/) {}
  static void clear() {}
};

template <class Op, class... Others> struct Terms<Op, Others...> {
  using Totals = TotalsOf<Op, Others...>;
  using Value = typename Op::Value;

  /// Takes what one iteration has left in its running totals. A held reducer
  /// may have other types for those.
  [[gnu::always_inline]] void take(std::size_t k, Value *running,
                                   typename Others::Value *...others) {
    own.take(k, running);
    rest.take(k, others...);
  }
  [[gnu::always_inline]] static void clear(Value *running,
                                           typename Others::Value *...others) {
    const Value identity = Op::identity();
    __builtin_memcpy(running, &identity, sizeof(Value));
    Terms<Others...>::clear(others...);
  }

  void set(std::size_t k, const Totals &from) {
    own.take(k, &from.value);
    rest.set(k, from);
  }
  void get(std::size_t k, Totals &to) const {
    to.value = own.term(k);
    rest.get(k, to);
  }
  void add_up(std::size_t count, Totals &to) {
    to.value = own.total(count);
    rest.add_up(count, to);
  }

  Tile<Op> own;
  Terms<Others...> rest;
};

/// Has a total waiting for its neighbour at each bit that is set in the count.
template <class Totals> class PairwiseSum {
public:
  std::uint64_t size() const { return count; }

  void add(Totals next) {
    unsigned level = 0;
    for (; ((count >> level) & 1U) != 0; ++level)
      next = joined(level, next);
    waiting.at[level] = next;
    ++count;
  }

  Totals take() {
    Totals total;
    for (; count != 0; count &= count - 1)
      total = joined(static_cast<unsigned>(__builtin_ctzll(count)), total);
    return total;
  }

private:
  Totals joined(unsigned level, Totals later) const {
    Totals both = waiting.at[level];
    both.merge(later);
    return both;
  }

  std::uint64_t count = 0;
  Uninitialised<Totals, 64> waiting;
};

/// The plugin's optimiser knows this name: each iteration has its own place.
template <class... Ops> class alignas(64) Tiles {
public:
  using Totals = TotalsOf<Ops...>;

  explicit Tiles(Subtotals to) : to(to) {}

  /// Runs a piece of a loop, whose body adds to `running`.
  template <class Row, class Space, class Body>
  [[gnu::always_inline]] void run(Space space, Body &body,
                                  typename Ops::Value *...running) {
    using Position = typename Space::Position;
    for (Space tile = space; tile.begin != space.end; tile.begin = tile.end) {
      // NOLINTBEGIN(bugprone-signed-char-misuse): an index keeps its sign
      const auto first = static_cast<std::uint64_t>(tile.begin);
      const auto left = static_cast<std::uint64_t>(space.end) - first;
      // NOLINTEND(bugprone-signed-char-misuse)
      const std::size_t count = left < tile_size ? left : tile_size;
      tile.end = static_cast<Position>(first + count);
      std::size_t k = 0;
      detail::walk<Row>(tile, body, [&](auto iterate) APOLLO_INLINE {
        terms.clear(running...);
        iterate();
        terms.take(k++, running...);
      });
      end_tile(count, count == left);
    }
    terms.clear(running...);
  }

  /// Identities if the loop's totals went to the runtime.
  Totals total() { return tiles.take(); }

  static Totals total(Subtotals from, std::uint64_t count) {
    Tiles all({});
    const auto *next = static_cast<const Totals *>(from.next);
    for (std::uint64_t k = 0; k < count; ++k) {
      if (from.iterations != 1) {
        all.tiles.add(next[k]);
        continue;
      }
      all.terms.set(k % tile_size, next[k]);
      if ((k + 1) % tile_size == 0 || k + 1 == count)
        all.end_tile((k % tile_size) + 1, k + 1 == count);
    }
    return all.total();
  }

private:
  [[gnu::noinline]] void end_tile(std::size_t count, bool is_last) {
    auto *next = static_cast<Totals *>(to.next);
    if (to.iterations == 1) {
      for (std::size_t k = 0; k < count; ++k)
        terms.get(k, *next++);
    } else {
      Totals tile;
      terms.add_up(count, tile);
      tiles.add(tile);
      if (next != nullptr &&
          (is_last || tiles.size() * tile_size == to.iterations))
        *next++ = tiles.take();
    }
    to.next = next;
  }

  Terms<Ops...> terms;
  PairwiseSum<Totals> tiles;
  Subtotals to;
};

} // namespace apollo::detail
