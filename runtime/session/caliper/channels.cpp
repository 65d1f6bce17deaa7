#include "session/caliper/channels.hpp"

#include "session/caliper/caliper.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"

#include <omp.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <shared_mutex>
#include <utility>

namespace apollo::runtime::caliper {
namespace {

using Version = std::pair<long, long>;

/// Before it, an integer attribute had another layout.
constexpr Version oldest_version{2, 5};
/// Before it, cali_channel_get crashes on a channel that does not exist.
constexpr Version first_to_probe_channels{2, 12};

/// Channels are numbered in order, and deleted ones leave gaps.
constexpr Id longest_gap = 16;

struct Channels {
  /// Held alone to create the snapshot channel.
  std::shared_mutex mutex;
  std::atomic<Id> own{invalid_id};
  std::atomic<Id> newest_seen{0};
  std::atomic<Id> last_active{0};
};

Version linked_version() {
  static const Version version = [] {
    Version read;
    if (cali_caliper_version != nullptr)
      std::sscanf(cali_caliper_version(), "%ld.%ld", &read.first, &read.second);
    return read;
  }();
  return version;
}

bool is_supported() {
  static const bool answer = [] {
    if (linked_version() >= oldest_version)
      return true;
    warn("ignoring Caliper, which is older than version 2.5");
    return false;
  }();
  return answer;
}

/// Every channel has a name. Asking for it is the one way to learn that a
/// channel does not exist without making Caliper print an error.
bool has_active_channel(Id name_attribute) {
  auto &channels = immortal<Channels>();
  const auto exists = [&](Id channel) {
    return cali_channel_get(channel, name_attribute).type() == type_string;
  };
  const std::shared_lock lock(channels.mutex);
  if (const Id last = channels.last_active;
      exists(last) && cali_channel_is_active(last) != 0)
    return true;
  for (Id channel = 0; channel <= channels.newest_seen + longest_gap + 1;
       ++channel) {
    if (!exists(channel))
      continue;
    if (channel > channels.newest_seen)
      channels.newest_seen = channel;
    if (cali_channel_is_active(channel) != 0) {
      channels.last_active = channel;
      return true;
    }
  }
  return false;
}

Id create_inactive_channel() {
  // The empty list overrides the services that a caliper.config file names.
  const char *settings[][2] = {{"CALI_SERVICES_ENABLE", ""},
                               {"CALI_CHANNEL_CONFIG_CHECK", "false"},
                               {"CALI_CHANNEL_FLUSH_ON_EXIT", "false"},
                               {nullptr, nullptr}};
  ConfigSet *const config = cali_create_configset(settings);
  const Id channel =
      cali_create_channel("apollo", channel_leave_inactive, config);
  cali_delete_configset(config);
  return channel;
}

} // namespace

bool is_in_use() {
  if (cali_is_initialized != nullptr)
    return cali_is_initialized() != 0 && is_supported();
  if (is_initialized_in_cxx != nullptr && is_initialized_in_cxx()) {
    static std::once_flag once;
    std::call_once(once, warn,
                   "ignoring Caliper, because its C interface is not in the "
                   "program; link with -Wl,-u,cali_init");
  }
  return false;
}

bool is_profiling() {
  if (!is_in_use())
    return false;
  if (linked_version() < first_to_probe_channels)
    return true;
  // The first channel creates this attribute.
  const Id name_attribute = cali_find_attribute("cali.channel");
  return name_attribute != invalid_id && has_active_channel(name_attribute);
}

std::optional<Id> snapshot_channel() {
  auto &channels = immortal<Channels>();
  if (channels.own == invalid_id && omp_in_parallel() == 0) {
    const std::lock_guard lock(channels.mutex);
    if (channels.own == invalid_id)
      channels.own = create_inactive_channel();
  }
  const Id own = channels.own;
  return own != invalid_id ? std::optional(own) : std::nullopt;
}

} // namespace apollo::runtime::caliper
