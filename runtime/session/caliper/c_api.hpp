// The part of Caliper's C interface that Apollo uses, as caliper/cali.h has
// declared it since version 2.5.
//
// The functions are weak references, null in a program without Caliper. Unlike
// dlsym, a reference also makes the linker export a function from a program
// that holds Caliper's static library.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apollo::runtime::caliper {

using Id = std::uint64_t;
inline constexpr Id invalid_id = ~Id{0};

inline constexpr int type_int = 2;
inline constexpr int type_uint = 3;
inline constexpr int type_string = 4;
inline constexpr int type_double = 6;
inline constexpr int type_bool = 7;

inline constexpr int property_thread_scope = 20;
inline constexpr int property_hidden = 128;
inline constexpr int property_nested = 256;

inline constexpr int scope_process = 1;
inline constexpr int scope_thread = 2;

inline constexpr int channel_leave_inactive = 1;

/// cali_variant_t.
struct Value {
  std::uint64_t type_and_size;
  union {
    std::uint64_t as_uint;
    std::int64_t as_int;
    double as_double;
    bool as_bool;
    const char *as_string;
  };

  int type() const { return static_cast<int>(type_and_size & 0xFFU); }
};

struct ConfigSet;

#define APOLLO_WEAK [[gnu::weak, gnu::visibility("default")]]
extern "C" {
APOLLO_WEAK const char *cali_caliper_version();
APOLLO_WEAK int cali_is_initialized();
APOLLO_WEAK std::size_t cali_variant_get_size(Value value);

APOLLO_WEAK Id cali_create_attribute(const char *name, int type,
                                     int properties);
APOLLO_WEAK Id cali_find_attribute(const char *name);
APOLLO_WEAK const char *cali_attribute_name(Id attribute);
APOLLO_WEAK int cali_attribute_properties(Id attribute);
APOLLO_WEAK Value cali_get(Id attribute);
APOLLO_WEAK void cali_begin_string(Id attribute, const char *value);
APOLLO_WEAK void cali_end(Id attribute);

APOLLO_WEAK ConfigSet *cali_create_configset(const char *settings[][2]);
APOLLO_WEAK void cali_delete_configset(ConfigSet *config);
APOLLO_WEAK Id cali_create_channel(const char *name, int flags,
                                   ConfigSet *config);
APOLLO_WEAK int cali_channel_is_active(Id channel);
APOLLO_WEAK Value cali_channel_get(Id channel, Id attribute);
APOLLO_WEAK std::size_t cali_channel_pull_snapshot(Id channel, int scopes,
                                                   std::size_t size,
                                                   unsigned char *snapshot);
APOLLO_WEAK void
cali_unpack_snapshot(const unsigned char *snapshot, std::size_t *bytes_read,
                     int (*visit)(void *context, Id attribute, Value value),
                     void *context);
}

/// cali::Caliper::is_initialized. A program that uses only the C++ interface
/// of the static library has this, and none of the above.
APOLLO_WEAK bool
is_initialized_in_cxx() __asm__("_ZN4cali7Caliper14is_initializedEv");
#undef APOLLO_WEAK

} // namespace apollo::runtime::caliper
