#include "data/residency/placement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::runtime {
namespace {

// Until transfers have been seen: a PCIe link with pageable memory.
constexpr double usual_latency = 10e-6;
constexpr double usual_seconds_per_byte = 1e-10;
constexpr std::size_t short_transfer = 16384;

constexpr double fastest_device_launch = 5e-6;
// The host's variants race first, and a device's first launch loads its image.
constexpr BySide<unsigned> runs_to_measure{{6, 2}};

constexpr double most_reluctance = 1024;

// A choice takes some microseconds.
constexpr double time_between_choices = 2e-3;

// The time between probes of the other side, in multiples of a probe's cost.
constexpr double first_probe_interval = 4;
constexpr double probe_interval = 50;
constexpr unsigned most_probe_doublings = 6;

void vote(const std::vector<TransferCost> &arrays, Side side, double saving) {
  double total = 0;
  for (const TransferCost &array : arrays)
    total += array.weight[side];
  // A kernel that saves more than the transfers cost needs no array's help.
  const double share = total > 0 ? std::min(saving / total, 1.0) : 0;
  for (const TransferCost &array : arrays)
    array.affinity->vote(side, share * array.weight[side], array.round_trip);
}

} // namespace

double TransferModel::seconds(std::size_t bytes) const {
  if (bytes == 0)
    return 0;
  return (latencies.empty() ? usual_latency : latencies.typical()) +
         (static_cast<double>(bytes) * (seconds_per_byte.empty()
                                            ? usual_seconds_per_byte
                                            : seconds_per_byte.typical()));
}

void TransferModel::record(std::size_t bytes, double seconds) {
  if (bytes <= short_transfer)
    latencies.add(seconds);
  else if (bytes >= 4 * short_transfer)
    seconds_per_byte.add(std::max(seconds - this->seconds(1), seconds / 2) /
                         static_cast<double>(bytes));
}

void Affinity::vote(Side side, double seconds, double round_trip) {
  if (side == Side::device && seconds > 0)
    forced_by_host = 0;
  if (side == Side::device && lives_on == Side::host) {
    gained_in_stay = 0;
    seconds /= reluctance;
  } else if (side == Side::device) {
    gained_in_stay += seconds;
  }
  // Up to two round trips are saved, so that one use on the host does not move
  // it.
  saved_on_device =
      std::clamp(saved_on_device + (side == Side::device ? seconds : -seconds),
                 0.0, 2 * round_trip);
  if (saved_on_device >= round_trip)
    lives_on = Side::device;
  else if (saved_on_device < round_trip / 2)
    lives_on = Side::host;
}

void Affinity::vote_forced(Side side, double seconds, double round_trip) {
  if (side == Side::host) {
    seconds = std::min(seconds, std::max(round_trip - forced_by_host, 0.0));
    forced_by_host += seconds;
  }
  vote(side, seconds, round_trip);
}

void Affinity::vote_by_fault(double seconds, double round_trip) {
  const Side before = lives_on;
  gained_in_stay -= seconds;
  vote(Side::host, seconds, round_trip);
  if (before == Side::device && lives_on == Side::host)
    reluctance = gained_in_stay > round_trip
                     ? 1
                     : std::min(4 * reluctance, most_reluctance);
}

void Affinity::set_home(Side side, double round_trip) {
  lives_on = side;
  saved_on_device = side == Side::device ? round_trip : 0;
}

Side Placement::choose(const std::vector<TransferCost> &arrays,
                       std::uint64_t items) {
  seconds_since_choice = 0;
  if (!has_device)
    return latest = Side::host;
  const BySide<double> compute = estimate(static_cast<double>(items));
  const double saving = compute[Side::host] - compute[Side::device];
  vote(arrays, saving > 0 ? Side::device : Side::host,
       std::abs(saving) *
           std::max(std::exchange(launches_since_choice, 0), 1.0));
  if (probed && timings[*probed].runs < runs_to_measure[*probed])
    return *probed;
  probed.reset();

  BySide<double> cost = compute;
  for (const TransferCost &array : arrays) {
    const Side away = other(array.affinity->home());
    cost[away] += array.seconds[away];
  }
  const Side best =
      cost[Side::device] < cost[Side::host] ? Side::device : Side::host;
  if (std::exchange(latest, best) != best)
    seconds_since_probe = 0;
  const Side idle = other(best);
  if (!is_due_for_probe(idle, cost[idle] * runs_to_measure[idle]))
    return best;

  ++probes;
  seconds_since_probe = 0;
  timings[idle] = {};
  probed = idle;
  return idle;
}

bool Placement::can_skip_choice() const {
  return latest == Side::host && !probed && !is_measuring_host() &&
         seconds_since_choice < time_between_choices;
}

bool Placement::is_measuring_host() const {
  return timings[Side::host].runs < runs_to_measure[Side::host];
}

void Placement::record(Side side, std::uint64_t items, double seconds,
                       std::uint32_t launches) {
  launches_since_choice += launches;
  seconds_since_choice += seconds * launches;
  timings[side].per_item.add(seconds / static_cast<double>(items));
  timings[side].runs = std::min(timings[side].runs + 1, runs_to_measure[side]);
  if (!probed)
    seconds_since_probe += seconds * launches;
}

std::optional<double> Placement::seconds_to_beat(std::uint64_t items) const {
  if (timings[Side::device].runs != 0)
    return std::nullopt;
  return measured(Side::host, static_cast<double>(items));
}

void Placement::rule_out_device(std::uint64_t items, double seconds) {
  timings[Side::device].per_item.add(seconds / static_cast<double>(items));
  timings[Side::device].runs = runs_to_measure[Side::device];
  latest = Side::host;
}

std::optional<double> Placement::measured(Side side, double items) const {
  if (timings[side].runs < runs_to_measure[side])
    return std::nullopt;
  return timings[side].per_item.lowest() * items;
}

/// An untried device is assumed to be fast, or it would never be tried.
BySide<double> Placement::estimate(double items) const {
  const auto host = measured(Side::host, items);
  const double device =
      measured(Side::device, items).value_or(fastest_device_launch);
  return {{host.value_or(device), device}};
}

bool Placement::is_due_for_probe(Side side, double cost) const {
  if (timings[side].runs < runs_to_measure[side])
    return side == Side::host &&
           seconds_since_probe > first_probe_interval * cost;
  return seconds_since_probe >
         std::ldexp(probe_interval * cost,
                    static_cast<int>(std::min(probes, most_probe_doublings)));
}

} // namespace apollo::runtime
