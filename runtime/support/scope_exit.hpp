#pragma once

#include <cerrno>

namespace apollo::runtime {

template <class Action> class [[nodiscard]] ScopeExit {
public:
  explicit ScopeExit(Action action) : action(action) {}
  ScopeExit(const ScopeExit &) = delete;
  ScopeExit &operator=(const ScopeExit &) = delete;
  ~ScopeExit() { action(); }

private:
  Action action;
};

/// The application must not see the runtime's system calls fail.
inline auto preserve_errno() {
  return ScopeExit([saved = errno] { errno = saved; });
}

} // namespace apollo::runtime
