// Stands in for Caliper where it is not installed, with its quirks. With
// CALI_CONFIG set, it counts regions and prints them as runtime-report does.
// STAND_IN_VERSION sets the version that it claims and behaves as.
#include <caliper/cali.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace {

struct Attribute {
  std::string name;
  cali_attr_type type;
  int properties;
};
struct Entry {
  cali_id_t attribute;
  cali_variant_t value;
};
using Stack = std::vector<Entry>;

struct State {
  std::recursive_mutex mutex;
  bool is_initialised = false;
  std::deque<Attribute> attributes;
  std::set<std::string> texts;
  Stack process_stack;
  /// Whether each channel that exists is active.
  std::map<cali_id_t, bool> channels;
  cali_id_t next_channel = 0;
  std::map<std::vector<std::string>, long> calls;

  ~State() {
    is_initialised = false;
    if (std::getenv("CALI_CONFIG") != nullptr)
      for (const auto &[path, count] : calls)
        std::fprintf(stderr, "%*s%s %ld\n", 2 * int(path.size() - 1), "",
                     path.back().c_str(), count);
  }
} state;

thread_local Stack thread_stack, snapshot;
thread_local bool knows_thread = false;

/// As in Caliper, most calls initialise the library and register the thread.
std::unique_lock<std::recursive_mutex> enter() {
  std::unique_lock lock(state.mutex);
  knows_thread = true;
  if (!state.is_initialised) {
    state.is_initialised = true;
    cali_set_global_string_byname("cali.caliper.version", "stand-in");
    if (std::getenv("CALI_CONFIG") != nullptr)
      cali_create_channel("runtime-report", 0, nullptr);
  }
  return lock;
}

Stack &stack_of(cali_id_t attribute) {
  const int scope =
      state.attributes.at(attribute).properties & CALI_ATTR_SCOPE_MASK;
  return scope == CALI_ATTR_SCOPE_PROCESS ? state.process_stack : thread_stack;
}

cali_variant_t make_value(cali_attr_type type, const void *data, size_t size) {
  cali_variant_t made{type, {0}};
  if (type == CALI_TYPE_STRING) {
    made.type_and_size |= (uint64_t{size} << 32) | 0xABCD00; // A hash.
    // What follows the text need not be a terminator.
    const std::string text =
        std::string(static_cast<const char *>(data), size) + '#';
    made.value.unmanaged_const_ptr = state.texts.insert(text).first->data();
  } else {
    std::memcpy(&made.value, data, size);
  }
  return made;
}

void count_region() {
  std::vector<std::string> path;
  for (const auto &[attribute, value] : thread_stack)
    if ((state.attributes[attribute].properties & CALI_ATTR_NESTED) != 0)
      path.emplace_back(
          static_cast<const char *>(value.value.unmanaged_const_ptr),
          value.type_and_size >> 32);
  ++state.calls[path];
}

cali_id_t region() {
  return cali_create_attribute("region", CALI_TYPE_STRING, CALI_ATTR_NESTED);
}

} // namespace

extern "C" {

const char *cali_caliper_version() {
  const char *version = std::getenv("STAND_IN_VERSION");
  return version != nullptr ? version : "2.14.0";
}
void cali_init() { enter(); }
int cali_is_initialized() { return state.is_initialised ? 1 : 0; }
size_t cali_variant_get_size(cali_variant_t value) {
  return value.type_and_size >> 32;
}

cali_id_t cali_find_attribute(const char *name) {
  const auto lock = enter();
  for (cali_id_t id = 0; id < state.attributes.size(); ++id)
    if (state.attributes[id].name == name)
      return id;
  return CALI_INV_ID;
}
cali_id_t cali_create_attribute(const char *name, cali_attr_type type,
                                int properties) {
  const auto lock = enter();
  if (cali_find_attribute(name) == CALI_INV_ID)
    state.attributes.push_back({name, type, properties});
  return cali_find_attribute(name);
}
const char *cali_attribute_name(cali_id_t attribute) {
  const auto lock = enter();
  return state.attributes.at(attribute).name.c_str();
}
int cali_attribute_properties(cali_id_t attribute) {
  const auto lock = enter();
  return state.attributes.at(attribute).properties;
}

cali_variant_t cali_get(cali_id_t attribute) {
  const std::lock_guard lock(state.mutex);
  cali_variant_t innermost{};
  for (const Entry &entry : stack_of(attribute))
    if (knows_thread && entry.attribute == attribute)
      innermost = entry.value;
  return innermost;
}
void cali_set(cali_id_t attribute, const void *value, size_t size) {
  const auto lock = enter();
  if (cali_get(attribute).type_and_size != 0)
    cali_end(attribute);
  stack_of(attribute).push_back(
      {attribute, make_value(state.attributes[attribute].type, value, size)});
}
void cali_set_global_string_byname(const char *name, const char *value) {
  cali_set(
      cali_create_attribute(name, CALI_TYPE_STRING, CALI_ATTR_SCOPE_PROCESS),
      value, std::strlen(value) + 1);
}
void cali_begin_int(cali_id_t attribute, int value) {
  const auto lock = enter();
  const int64_t wide = value;
  stack_of(attribute).push_back(
      {attribute, make_value(CALI_TYPE_INT, &wide, sizeof wide)});
}
void cali_begin_string(cali_id_t attribute, const char *value) {
  const auto lock = enter();
  stack_of(attribute).push_back(
      {attribute, make_value(CALI_TYPE_STRING, value, std::strlen(value))});
  if ((state.attributes[attribute].properties & CALI_ATTR_NESTED) != 0)
    count_region();
}
void cali_end(cali_id_t attribute) {
  const auto lock = enter();
  Stack &stack = stack_of(attribute);
  for (auto entry = stack.end(); entry != stack.begin();) {
    if ((--entry)->attribute == attribute)
      return void(stack.erase(entry));
    if ((state.attributes[entry->attribute].properties &
         state.attributes[attribute].properties & CALI_ATTR_NESTED) != 0)
      break;
  }
  std::fputs("== CALIPER: Region stack mismatch\n", stderr);
}
void cali_begin_region(const char *name) { cali_begin_string(region(), name); }
void cali_end_region(const char *) { cali_end(region()); }

cali_configset_t cali_create_configset(const char *[][2]) { return nullptr; }
void cali_delete_configset(cali_configset_t) {}
cali_id_t cali_create_channel(const char *, int flags, cali_configset_t) {
  const auto lock = enter();
  cali_create_attribute("cali.channel", CALI_TYPE_STRING,
                        CALI_ATTR_SCOPE_PROCESS);
  state.channels[state.next_channel] =
      (flags & CALI_CHANNEL_LEAVE_INACTIVE) == 0;
  return state.next_channel++;
}
void cali_activate_channel(cali_id_t channel) {
  state.channels.at(channel) = true;
}
void cali_deactivate_channel(cali_id_t channel) {
  state.channels.at(channel) = false;
}
void cali_delete_channel(cali_id_t channel) { state.channels.erase(channel); }
int cali_channel_is_active(cali_id_t channel) {
  return state.channels.at(channel) ? 1 : 0;
}
cali_variant_t cali_channel_get(cali_id_t channel, cali_id_t) {
  const std::lock_guard lock(state.mutex);
  if (state.channels.count(channel) == 0 &&
      std::atoi(cali_caliper_version() + 2) < 12)
    std::abort();
  if (!knows_thread || state.channels.count(channel) == 0)
    return {};
  return make_value(CALI_TYPE_STRING, "name", 4);
}

size_t cali_channel_pull_snapshot(cali_id_t channel, int, size_t,
                                  unsigned char *) {
  const std::lock_guard lock(state.mutex);
  if (state.channels.at(channel))
    std::fputs("== CALIPER: a snapshot restarted an active channel's timers\n",
               stderr);
  snapshot.assign(thread_stack.rbegin(), thread_stack.rend());
  snapshot.insert(snapshot.end(), state.process_stack.rbegin(),
                  state.process_stack.rend());
  return knows_thread ? 2 : 0;
}
void cali_unpack_snapshot(const unsigned char *, size_t *,
                          int (*visit)(void *, cali_id_t, cali_variant_t),
                          void *context) {
  for (const Entry &entry : snapshot)
    if (visit(context, entry.attribute, entry.value) == 0)
      return;
}
}
