#pragma once

namespace apollo::runtime {

/// The one instance of `T`. It is never destroyed, because the application may
/// launch kernels and unmap data from its own static destructors.
template <class T> T &immortal() {
  static T *const instance = new T();
  return *instance;
}

} // namespace apollo::runtime
