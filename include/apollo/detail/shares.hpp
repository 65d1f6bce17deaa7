// What the copies of a reducer have in common.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/block_shares.hpp>
#include <apollo/detail/omp_team.hpp>
#include <apollo/detail/thread_local_pool.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail {

/// A partial result for each thread that has contributed.
template <class Op> class Shares {
public:
  using Value = typename Op::Value;

  /// With one owner. The calling thread goes on from the initial value, as the
  /// serial loop does.
  static Shares *make(Value initial) {
    Shares *made = ThreadLocalPool<Shares>::take();
    if (made == nullptr)
      made = new Shares;
    made->owners.store(1);
    made->maker = thread_key();
    made->makers_share = initial;
    if (auto *note = &note_new_reducer; rounds && note != nullptr)
      made->home = note();
    return made;
  }

  ~Shares() {
    for_each_other([](Share &share) { delete &share; });
  }

  void retain() { owners.add(1); }
  void release() {
    if (owners.load() != 1 && owners.add(-1) != 0)
      return;
    clear_others();
    ThreadLocalPool<Shares>::keep_or_delete(this);
  }

  Value &mine() {
    static constexpr BlockShareHooks hooks{open_block_share, close_block_share};
    if (auto *find = &block_share; rounds && find != nullptr)
      if (void *share = find(this, home, hooks))
        return *static_cast<Value *>(share);
    return threads_share();
  }

  Value total() {
    Value result = makers_share;
    if (has_others.load())
      for_each_other([&](Share &share) { Op::combine(result, share.value); });
    for_each_in_blocks([&](Value share) { Op::combine(result, share); });
    return result;
  }

  void reset(Value initial) {
    for_each_in_blocks([](Value &share) { share = Op::identity(); });
    clear_others();
    makers_share = Op::identity();
    threads_share() = initial;
  }

private:
  static constexpr bool rounds = std::is_floating_point_v<Value>;
  static constexpr unsigned lane_count = 64;
  static constexpr std::size_t cache_line = 64;

  struct Share {
    const void *thread;
    unsigned number;
    Atomic<Share *> next{nullptr};
    alignas(cache_line) Value value = Op::identity();
  };

  Shares() = default;

  static const void *thread_key() {
    static thread_local char key;
    return &key;
  }

  static unsigned thread_number() {
#ifdef _OPENMP
    return static_cast<unsigned>(omp_get_thread_num());
#else
    return 0;
#endif
  }

  static void open_block_share(void *reducer, void *share) {
    static_cast<Shares *>(reducer)->retain();
    *static_cast<Value *>(share) = Op::identity();
  }

  static void close_block_share(void *reducer, const void *share) {
    auto *self = static_cast<Shares *>(reducer);
    Op::combine(self->mine(), *static_cast<const Value *>(share));
    self->release();
  }

  template <class Visit> void for_each_in_blocks(Visit visit) {
    const auto erased = [](void *share, void *state) {
      (*static_cast<Visit *>(state))(*static_cast<Value *>(share));
    };
    if (auto *each = &visit_block_shares; rounds && each != nullptr)
      each(this, erased, &visit);
  }

  Value &threads_share() {
    return maker == thread_key() ? makers_share : other_share();
  }

  /// A lane is sorted by number, and only ever grows.
  [[gnu::noinline]] Value &other_share() {
    if (!has_others.peek())
      has_others.store(true);
    const unsigned number = thread_number();
    Share *added = nullptr;
    for (Atomic<Share *> *link = &lanes[number % lane_count];;) {
      Share *next = link->load();
      if (next != nullptr && next->number <= number) {
        if (next->number == number && next->thread == thread_key())
          return next->value;
        link = &next->next;
        continue;
      }
      if (added == nullptr)
        added = new Share{thread_key(), number};
      added->next.store(next);
      if (link->replace(next, added))
        break;
    }
    use_lane(number % lane_count);
    return added->value;
  }

  void use_lane(unsigned lane) {
    for (unsigned used = lanes_used.load(); used <= lane;)
      if (lanes_used.replace(used, lane + 1))
        return;
  }

  template <class Visit> void for_each_other(Visit visit) {
    for (unsigned lane = 0, used = lanes_used.load(); lane < used; ++lane) {
      for (Share *share = lanes[lane].load(), *next = nullptr; share != nullptr;
           share = next) {
        next = share->next.load();
        visit(*share);
      }
    }
  }

  void clear_others() {
    if (!has_others.load())
      return;
    for_each_other([](Share &share) { share.value = Op::identity(); });
    has_others.store(false);
  }

  const void *maker = nullptr;
  std::uint64_t home = 0;
  Atomic<std::ptrdiff_t> owners;
  /// If not, the shares in the lanes are identities.
  Atomic<bool> has_others;
  Atomic<unsigned> lanes_used;
  alignas(cache_line) Value makers_share;
  alignas(cache_line) Atomic<Share *> lanes[lane_count]{};
};

} // namespace apollo::detail
