// Keeps Resident data current for the RAJA loops of files that Apollo did not
// compile. Every loop calls RAJA's plugins, and those that Apollo compiled say
// so meanwhile.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/kernel.hpp>
#include <apollo/detail/residency.hpp>

namespace apollo::detail::raja {

class AnnouncedLoop {
public:
  AnnouncedLoop() : is_watched((watching.peek() & watch_residents) != 0) {
    if (is_watched)
      announce_library_loop(true);
  }
  AnnouncedLoop(const AnnouncedLoop &) = delete;
  AnnouncedLoop &operator=(const AnnouncedLoop &) = delete;
  ~AnnouncedLoop() {
    if (is_watched)
      announce_library_loop(false);
  }

private:
  bool is_watched;
};

/// The compiler copies this declaration into RAJA's callPreLaunchPlugins. That
/// is always inlined, so other files keep their own.
inline void announcement_prototype() { const AnnouncedLoop announced; }

class ForeignLoops : public RAJA::util::PluginStrategy {
public:
  void preLaunch(const RAJA::util::PluginContext & /*loop*/) override {
    begin_library_loop();
  }
  void postLaunch(const RAJA::util::PluginContext & /*loop*/) override {
    end_library_loop();
  }

  /// Never removed, because static destructors may run loops.
  static void add() {
    [[maybe_unused]] static const auto *const entry =
        new RAJA::util::PluginRegistry::add<ForeignLoops>(
            "apollo", "Keeps Resident arrays current");
  }
};

/// Other than that one.
inline bool has_plugins() {
  using Registry = RAJA::util::PluginRegistry;
  for (auto plugin = Registry::begin(); plugin != Registry::end(); ++plugin)
    if (plugin->getName() != "apollo")
      return true;
  return false;
}

// Each shared library has its own of these. The runtime opens the library that
// holds the function, which would run another one's constructors too early.
#pragma GCC visibility push(hidden)

inline void add_plugin() { ForeignLoops::add(); }

/// Only then, so that other programs' loops call no plugin.
inline bool add_plugin_before_residents_move() {
  auto *defer = &call_before_residents_move;
  if (defer != nullptr)
    defer(add_plugin);
  return true;
}

inline const bool adds_plugin = add_plugin_before_residents_move();

#pragma GCC visibility pop

} // namespace apollo::detail::raja
