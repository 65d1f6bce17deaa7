// Drives runtime/session/caliper, against the stand-in and against Caliper itself.
#include "session/caliper/caliper.hpp"

#include <caliper/cali.h>

#include <cmath>
#include <cstdio>
#include <thread>

namespace caliper = apollo::runtime::caliper;
using apollo::runtime::FeatureValue;

static void show_state(const char *when) {
  const bool is_in_use = caliper::is_in_use();
  std::printf("%s: in use %d, profiling %d\n", when, is_in_use,
              caliper::is_profiling());
}

static void show_features(const char *when) {
  apollo::runtime::Features features;
  caliper::for_each_attribute([&](std::string_view name, FeatureValue value) {
    if (!features.emplace(name, value).second)
      std::puts("visited twice");
  });
  std::printf("%s:", when);
  for (const auto &[name, value] : features) {
    if (const auto *text = std::get_if<std::string>(&value))
      std::printf(" %s='%s'(%zu)", name.c_str(), text->c_str(), text->size());
    else
      std::printf(" %s=%.15g", name.c_str(), std::get<double>(value));
    if (caliper::attribute(name) != value)
      std::printf(" differs by name");
  }
  for (const char *name :
       {"region", "level", "never_set", "never_created", "secret", "address",
        "undefined", "cali.caliper.version", "apollo.kernel"})
    if (features.count(name) == 0 && caliper::attribute(name))
      std::printf(" %s is found only by name", name);
  std::puts(".");
}

template <class T>
static void set(const char *name, cali_attr_type type, T value,
                int properties = 0) {
  cali_set(cali_create_attribute(name, type, CALI_ATTR_ASVALUE | properties),
           &value, sizeof value);
}

static cali_id_t create_channel(int flags) {
  const char *settings[][2] = {{"CALI_SERVICES_ENABLE", ""},
                               {nullptr, nullptr}};
  cali_configset_t config = cali_create_configset(settings);
  const cali_id_t channel = cali_create_channel("test", flags, config);
  cali_delete_configset(config);
  return channel;
}

// CHECK:      before: in use 0, profiling 0
// CHECK-NEXT: before:.
// CHECK-NEXT: initialised by Apollo 0
// CHECK-NEXT: idle: in use 1, profiling [[UNKNOWN]]
static void start() {
  show_state("before");
  show_features("before");
  {
    const caliper::Region region("kernel", "seq");
  }
  std::printf("initialised by Apollo %d\n", cali_is_initialized());
  cali_init();
  show_state("idle");
}

// CHECK-NEXT: first in parallel:.
// CHECK-NEXT: regions: region='main/step'(9).
// CHECK-NEXT: in a launch: region='main/step'(9).
// CHECK-NEXT: innermost: level=2 region='main/step'(9).
// CHECK-NEXT: ended:.
static void nest() {
  cali_begin_region("main");
  cali_begin_region("step");
#pragma omp parallel num_threads(2)
#pragma omp master
  {
    std::printf("first in parallel:");
    caliper::for_each_attribute(
        [](std::string_view, const FeatureValue &) { std::printf(" some"); });
    std::puts(".");
  }
  show_features("regions");
  {
    const caliper::Region region("kernel", "seq");
    show_features("in a launch");
  }
  const cali_id_t level =
      cali_create_attribute("level", CALI_TYPE_INT, CALI_ATTR_DEFAULT);
  cali_begin_int(level, 1);
  cali_begin_int(level, 2);
  show_features("innermost");
  cali_end(level);
  cali_end(level);
  cali_end_region("step");
  cali_end_region("main");
  show_features("ended");
}

// CHECK-NEXT: types: cells=1099511627776 deck='sod'(3) dt=0.25 flag=1 offset=-5000000000 zero=0.
// CHECK-NEXT: new thread: deck='sod'(3) dt=0.25.
// CHECK-NEXT: its own: deck='sod'(3) dt=0.25 offset=7.
static void set_each_type() {
  set("cells", CALI_TYPE_UINT, uint64_t{1} << 40);
  set("offset", CALI_TYPE_INT, int64_t{-5000000000});
  set("zero", CALI_TYPE_INT, int64_t{0});
  set("flag", CALI_TYPE_BOOL, true);
  set("dt", CALI_TYPE_DOUBLE, 0.25, CALI_ATTR_SCOPE_PROCESS);
  set("undefined", CALI_TYPE_DOUBLE, std::nan(""));
  set("address", CALI_TYPE_ADDR, uint64_t{4096});
  set("secret", CALI_TYPE_INT, int64_t{1}, CALI_ATTR_HIDDEN);
  cali_create_attribute("never_set", CALI_TYPE_INT, CALI_ATTR_DEFAULT);
  cali_set_global_string_byname("deck", "sod");
  show_features("types");
  std::thread([] {
    show_features("new thread");
    set("offset", CALI_TYPE_INT, int64_t{7});
    show_features("its own");
  }).join();
}

// CHECK-NEXT: only Apollo's channel: in use 1, profiling [[UNKNOWN]]
// CHECK-NEXT: inactive: in use 1, profiling [[UNKNOWN]]
// CHECK-NEXT: active: in use 1, profiling 1
// CHECK-NEXT: new thread: in use 1, profiling 1
// CHECK-NEXT: stopped: in use 1, profiling [[UNKNOWN]]
// CHECK-NEXT: after a gap: in use 1, profiling 1
// CHECK-NEXT: deleted: in use 1, profiling [[UNKNOWN]]
// CHECK-NOT:  {{.}}
static void switch_channels() {
  show_state("only Apollo's channel");
  cali_id_t channel = create_channel(CALI_CHANNEL_LEAVE_INACTIVE);
  show_state("inactive");
  cali_activate_channel(channel);
  show_state("active");
  std::thread(show_state, "new thread").join();
  cali_deactivate_channel(channel);
  show_state("stopped");
  for (int i = 0; i < 16; ++i)
    cali_delete_channel(create_channel(0));
  channel = create_channel(0);
  show_state("after a gap");
  cali_delete_channel(channel);
  show_state("deleted");
}

int main() {
  start();
  nest();
  set_each_type();
  switch_channels();
}
