// What the copies of a reducer have in common.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/block_partials.hpp>
#include <apollo/detail/omp_team.hpp>
#include <apollo/detail/thread_local_pool.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail {

/// A partial result for each thread that has contributed.
template <class Op> class PartialResults {
public:
  using Value = typename Op::Value;

  /// With one owner. The calling thread goes on from the initial value, as the
  /// serial loop does.
  static PartialResults *make(Value initial) {
    PartialResults *made = ThreadLocalPool<PartialResults>::take();
    if (made == nullptr)
      made = new PartialResults;
    made->owners.store(1);
    made->maker = thread_key();
    made->makers_partial = initial;
    if (auto *note = &note_new_reducer; rounds && note != nullptr)
      made->home = note();
    return made;
  }

  ~PartialResults() {
    for_each_other([](Partial &partial) { delete &partial; });
  }

  void retain() { owners.add(1); }
  void release() {
    if (owners.load() != 1 && owners.add(-1) != 0)
      return;
    clear_others();
    ThreadLocalPool<PartialResults>::keep_or_delete(this);
  }

  Value &mine() {
    static constexpr BlockPartialHooks hooks{open_block_partial,
                                             close_block_partial};
    if (auto *find = &block_partial; rounds && find != nullptr)
      if (void *partial = find(this, home, hooks))
        return *static_cast<Value *>(partial);
    return threads_partial();
  }

  Value total() {
    Value result = makers_partial;
    if (has_others.load())
      for_each_other(
          [&](Partial &partial) { Op::combine(result, partial.value); });
    for_each_in_blocks([&](Value partial) { Op::combine(result, partial); });
    return result;
  }

  void reset(Value initial) {
    for_each_in_blocks([](Value &partial) { partial = Op::identity(); });
    clear_others();
    makers_partial = Op::identity();
    threads_partial() = initial;
  }

private:
  static constexpr bool rounds = std::is_floating_point_v<Value>;
  static constexpr unsigned bucket_count = 64;
  static constexpr std::size_t cache_line = 64;

  struct Partial {
    const void *thread;
    unsigned number;
    Atomic<Partial *> next{nullptr};
    alignas(cache_line) Value value = Op::identity();
  };

  PartialResults() = default;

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

  static void open_block_partial(void *reducer, void *partial) {
    static_cast<PartialResults *>(reducer)->retain();
    *static_cast<Value *>(partial) = Op::identity();
  }

  static void close_block_partial(void *reducer, const void *partial) {
    auto *self = static_cast<PartialResults *>(reducer);
    Op::combine(self->mine(), *static_cast<const Value *>(partial));
    self->release();
  }

  template <class Visit> void for_each_in_blocks(Visit visit) {
    const auto erased = [](void *partial, void *state) {
      (*static_cast<Visit *>(state))(*static_cast<Value *>(partial));
    };
    if (auto *each = &visit_block_partials; rounds && each != nullptr)
      each(this, erased, &visit);
  }

  Value &threads_partial() {
    return maker == thread_key() ? makers_partial : other_partial();
  }

  /// A bucket is sorted by number, and only ever grows.
  [[gnu::noinline]] Value &other_partial() {
    if (!has_others.peek())
      has_others.store(true);
    const unsigned number = thread_number();
    Partial *added = nullptr;
    for (Atomic<Partial *> *link = &buckets[number % bucket_count];;) {
      Partial *next = link->load();
      if (next != nullptr && next->number <= number) {
        if (next->number == number && next->thread == thread_key())
          return next->value;
        link = &next->next;
        continue;
      }
      if (added == nullptr)
        added = new Partial{thread_key(), number};
      added->next.store(next);
      if (link->replace(next, added))
        break;
    }
    use_bucket(number % bucket_count);
    return added->value;
  }

  void use_bucket(unsigned bucket) {
    for (unsigned used = buckets_used.load(); used <= bucket;)
      if (buckets_used.replace(used, bucket + 1))
        return;
  }

  template <class Visit> void for_each_other(Visit visit) {
    for (unsigned bucket = 0, used = buckets_used.load(); bucket < used;
         ++bucket) {
      for (Partial *partial = buckets[bucket].load(), *next = nullptr;
           partial != nullptr; partial = next) {
        next = partial->next.load();
        visit(*partial);
      }
    }
  }

  void clear_others() {
    if (!has_others.load())
      return;
    for_each_other([](Partial &partial) { partial.value = Op::identity(); });
    has_others.store(false);
  }

  const void *maker = nullptr;
  std::uint64_t home = 0;
  Atomic<std::ptrdiff_t> owners;
  /// If not, the partial results in the buckets are identities.
  Atomic<bool> has_others;
  Atomic<unsigned> buckets_used;
  alignas(cache_line) Value makers_partial;
  alignas(cache_line) Atomic<Partial *> buckets[bucket_count]{};
};

} // namespace apollo::detail
