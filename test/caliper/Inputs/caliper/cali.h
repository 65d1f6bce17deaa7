// What the tests and the runtime use of Caliper's header, for the stand-in.
#pragma once

#include <stddef.h>
#include <stdint.h>

extern "C" {
using cali_id_t = uint64_t;
using cali_configset_t = struct ConfigSet *;
struct cali_variant_t {
  uint64_t type_and_size;
  union {
    uint64_t v_uint;
    bool v_bool;
    double v_double;
    int64_t v_int;
    const void *unmanaged_const_ptr;
  } value;
};

#define CALI_INV_ID 0xFFFFFFFFFFFFFFFF
// NOLINTBEGIN(performance-enum-size): these are C's.
enum cali_attr_type {
  CALI_TYPE_INT = 2,
  CALI_TYPE_UINT = 3,
  CALI_TYPE_STRING = 4,
  CALI_TYPE_ADDR = 5,
  CALI_TYPE_DOUBLE = 6,
  CALI_TYPE_BOOL = 7
};
enum {
  CALI_ATTR_DEFAULT = 0,
  CALI_ATTR_ASVALUE = 1,
  CALI_ATTR_SCOPE_PROCESS = 12,
  CALI_ATTR_SCOPE_MASK = 60,
  CALI_ATTR_HIDDEN = 128,
  CALI_ATTR_NESTED = 256
};
enum { CALI_CHANNEL_LEAVE_INACTIVE = 1 };
// NOLINTEND(performance-enum-size)

void cali_init();
cali_id_t cali_create_attribute(const char *name, cali_attr_type type,
                                int properties);
void cali_begin_int(cali_id_t attribute, int value);
void cali_begin_string(cali_id_t attribute, const char *value);
void cali_set(cali_id_t attribute, const void *value, size_t size);
void cali_end(cali_id_t attribute);
void cali_begin_region(const char *name);
void cali_end_region(const char *name);
void cali_set_global_string_byname(const char *name, const char *value);
int cali_is_initialized();

cali_configset_t cali_create_configset(const char *settings[][2]);
void cali_delete_configset(cali_configset_t config);
cali_id_t cali_create_channel(const char *name, int flags,
                              cali_configset_t config);
void cali_activate_channel(cali_id_t channel);
void cali_deactivate_channel(cali_id_t channel);
void cali_delete_channel(cali_id_t channel);
}
