// Objects that a thread keeps for its next use, where allocating one would take
// longer than a short loop.
#pragma once

namespace apollo::detail {

template <class T> class Spares {
public:
  /// Null if the thread has none.
  static T *take() {
    Shelf &own = shelf();
    return own.count != 0 ? own.kept[--own.count] : nullptr;
  }

  static void keep_or_delete(T *object) {
    Shelf &own = shelf();
    if (own.count < own.room || open(own))
      own.kept[own.count++] = object;
    else
      delete object;
  }

private:
  static constexpr unsigned most_kept = 8;

  /// It has no destructor, so static objects can use it as they end.
  struct Shelf {
    unsigned count;
    unsigned room;
    bool was_opened;
    T *kept[most_kept];
  };

  struct Closer {
    ~Closer() {
      shelf().room = 0;
      while (T *object = take())
        delete object;
    }
  };

  static Shelf &shelf() {
    static thread_local Shelf own;
    return own;
  }

  [[gnu::noinline]] static bool open(Shelf &own) {
    if (own.was_opened)
      return false;
    static thread_local const Closer closer;
    own.was_opened = true;
    own.room = most_kept;
    return true;
  }
};

} // namespace apollo::detail
