#pragma once

namespace RAJA::util {

struct PluginContext {};

class PluginStrategy {
public:
  virtual ~PluginStrategy() = default;
  virtual void preLaunch(const PluginContext & /*loop*/) {}
  virtual void postLaunch(const PluginContext & /*loop*/) {}
};

/// It has room for one.
struct PluginRegistry {
  template <class Plugin> struct add {
    add(const char * /*name*/, const char * /*description*/) {
      only = new Plugin;
    }
  };

  static inline PluginStrategy *only = nullptr;
};

[[gnu::always_inline]] inline void callPreLaunchPlugins(PluginContext loop) {
  if (PluginRegistry::only != nullptr)
    PluginRegistry::only->preLaunch(loop);
}

[[gnu::always_inline]] inline void callPostLaunchPlugins(PluginContext loop) {
  if (PluginRegistry::only != nullptr)
    PluginRegistry::only->postLaunch(loop);
}

} // namespace RAJA::util
