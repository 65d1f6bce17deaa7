#include "device/interconnect.hpp"

#include "support/locked.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

namespace apollo::runtime {
namespace {

constexpr int repeats = 3;
constexpr std::size_t sample_size = std::size_t{512} << 10U;

template <class Work> double least_seconds(const Work &work) {
  double least = HUGE_VAL;
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> elapsed =
        std::chrono::steady_clock::now() - start;
    least = std::min(least, elapsed.count());
  }
  return least;
}

/// From pinned memory, which no launch can better.
double measure_seconds_per_byte(const Device &device) {
  const auto lock = device.lock();
  const DeviceBuffer there(device, {0, sample_size});
  std::vector<char> pageable;
  char *here = device.pinned_buffer(sample_size);
  if (here == nullptr) {
    pageable.resize(sample_size);
    here = pageable.data();
  }
  const auto round_trip = [&](std::size_t size) {
    return least_seconds([&] {
      device.transfer({Copy::upload(there.address_of(0), here, size),
                       Copy::download(here, there.address_of(0), size)});
    });
  };
  return std::max(round_trip(sample_size) - round_trip(1), 0.0) /
         (2 * sample_size);
}

} // namespace

Interconnect
measured_interconnect(const Device &device,
                      const std::function<void()> &launch_nothing) {
  const Locked<std::map<int, Interconnect>> by_device;
  if (by_device->count(device.number()) == 0) {
    const Interconnect link{least_seconds(launch_nothing),
                            measure_seconds_per_byte(device)};
    by_device->emplace(device.number(), link);
  }
  return by_device->at(device.number());
}

} // namespace apollo::runtime
