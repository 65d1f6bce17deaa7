#pragma once

#include <string>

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
  struct Entry {
    std::string getName() const { return name; }

    const char *name;
    PluginStrategy *plugin;
  };

  template <class Plugin> struct add {
    add(const char *name, const char * /*description*/) {
      only = {name, new Plugin};
    }
  };

  static const Entry *begin() { return &only; }
  static const Entry *end() { return &only + (only.plugin != nullptr ? 1 : 0); }

  static inline Entry only;
};

[[gnu::always_inline]] inline void callPreLaunchPlugins(PluginContext loop) {
  if (PluginRegistry::only.plugin != nullptr)
    PluginRegistry::only.plugin->preLaunch(loop);
}

[[gnu::always_inline]] inline void callPostLaunchPlugins(PluginContext loop) {
  if (PluginRegistry::only.plugin != nullptr)
    PluginRegistry::only.plugin->postLaunch(loop);
}

} // namespace RAJA::util
