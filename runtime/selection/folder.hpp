// What the process keeps in APOLLO_DIR: samples and history.
//
// Both are written at exit, and at growing intervals before, because a batch
// job often ends by being killed. A failure costs one warning.
#pragma once

#include "search/history_store.hpp"
#include "selection/tunable.hpp"
#include "tuner/observations.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace apollo::runtime {

class Selector;

/// This machine, with the number of threads at the first call.
const std::string &this_machine();

/// Null unless this run learns and has a folder. It is saved for the caller.
HistoryStore *history_store();

bool keeps_samples();
/// It may save, so hold no selector's lock.
void keep_sample(const Tunable &tunable, std::size_t alternative,
                 const Occasion &occasion, double seconds,
                 std::uint64_t launches, const FeatureViews &features);

/// While enrolled, a selector is asked for its findings at each save.
void enrol(const Selector &selector);
void discharge(const Selector &selector);

} // namespace apollo::runtime
