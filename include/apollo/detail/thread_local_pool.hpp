// Objects that a thread keeps for its next use, where allocating one would take
// longer than a short loop.
#pragma once

namespace apollo::detail {

template <class T> class ThreadLocalPool {
public:
  /// Null if the thread has none.
  static T *take() {
    Slots &own = slots();
    return own.count != 0 ? own.kept[--own.count] : nullptr;
  }

  static void keep_or_delete(T *object) {
    Slots &own = slots();
    if (own.count < own.capacity || open(own))
      own.kept[own.count++] = object;
    else
      delete object;
  }

private:
  static constexpr unsigned max_size = 8;

  /// It has no destructor, so static objects can use it as they end.
  struct Slots {
    unsigned count;
    unsigned capacity;
    bool was_opened;
    T *kept[max_size];
  };

  struct Cleanup {
    ~Cleanup() {
      slots().capacity = 0;
      while (T *object = take())
        delete object;
    }
  };

  static Slots &slots() {
    static thread_local Slots own;
    return own;
  }

  [[gnu::noinline]] static bool open(Slots &own) {
    if (own.was_opened)
      return false;
    static thread_local const Cleanup cleanup;
    own.was_opened = true;
    own.capacity = max_size;
    return true;
  }
};

} // namespace apollo::detail
