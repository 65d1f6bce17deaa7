// Pressure relaxation on patches whose sizes span four orders of magnitude, as
// in an adaptive mesh. No one way to run the loops suits all patches.
#include <apollo/apollo.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace apollo;

namespace {

struct Patch {
  explicit Patch(int zones)
      : zones(zones), compression(zones), energy(zones, 1.0), bvc(zones),
        pressure(zones) {}

  int zones;
  std::vector<double> compression, energy, bvc, pressure;
};

template <class Policy> void initialise(Patch &patch) {
  double *compression = patch.compression.data();
  forall<Policy>(0, patch.zones,
                 [=](int i) { compression[i] = (i % 17) / 16.0; });
}

template <class Policy> void advance(Patch &patch) {
  const int len = patch.zones;
  const double cls = 2.0 / 3.0;
  const double *compression = patch.compression.data();
  double *energy = patch.energy.data();
  double *bvc = patch.bvc.data();
  double *pressure = patch.pressure.data();

  forall<Policy>(0, len, [&](int i) { bvc[i] = cls * (compression[i] + 1.0); });

  forall<Policy>(0, len, [=](int i) {
    const double sound_speed = std::sqrt(bvc[i] * energy[i]);
    pressure[i] = bvc[i] * energy[i] / (1.0 + 0.1 * sound_speed);
  });

  forall<Policy>(0, len, [=](int i) {
    const double left = i > 0 ? pressure[i - 1] : pressure[i];
    const double right = i + 1 < len ? pressure[i + 1] : pressure[i];
    energy[i] += 0.1 * (left - 2.0 * pressure[i] + right);
  });
}

/// A few large patches, and many small ones where the mesh is refined.
template <class Policy> std::vector<Patch> make_patches() {
  std::vector<Patch> patches;
  for (int zones = 1 << 18, count = 1; zones >= 16; zones /= 4, count *= 2)
    for (int i = 0; i < count; ++i)
      initialise<Policy>(patches.emplace_back(zones + (i * 7 % (zones / 2))));
  return patches;
}

template <class Policy> void simulate(std::vector<Patch> &patches, long steps) {
  for (long step = 0; step < steps; ++step) {
    set_feature("timestep", step);
    for (Patch &patch : patches)
      advance<Policy>(patch);
  }
}

double largest_difference(const std::vector<Patch> &one,
                          const std::vector<Patch> &other) {
  double largest = 0;
  for (std::size_t p = 0; p < one.size(); ++p) {
    for (int i = 0; i < one[p].zones; ++i) {
      const double difference = std::abs(one[p].energy[i] - other[p].energy[i]);
      largest =
          std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
  }
  return largest;
}

} // namespace

int main(int argc, char **argv) {
  const long steps = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 300;
  auto serial = make_patches<cpu_serial_exec>();
  simulate<cpu_serial_exec>(serial, steps);

  auto tuned = make_patches<gpu_parallel_exec>();
  const auto start = std::chrono::steady_clock::now();
  simulate<auto_exec>(tuned, steps);
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;

  // A GPU may fuse multiplications and additions.
  const double difference = largest_difference(serial, tuned);
  const bool equal = difference < 1e-12;
  std::printf("%zu patches, %ld steps: %.6f s\n", tuned.size(), steps,
              elapsed.count());
  std::printf("results %s the serial ones (largest difference %g)\n",
              equal ? "equal" : "DIFFER from", difference);
  std::fflush(stdout);
  return equal ? 0 : 1;
}
