// Linked into the example in place of the tuner. The kernels and their inline
// path stay the same. Kernels are numbered in the order of their first launch.
//
//   ORACLE_SURVEY=V         runs variant V, and at exit prints a line
//                           "bucket NUMBER SECONDS" for each kernel and size
//                           class
//   ORACLE_REPLAY=0012...   runs each bucket with the variant at its position
#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <vector>

namespace {

using namespace apollo::detail;

struct Survey {
  ~Survey() {
    for (const auto &[bucket, total] : seconds)
      std::printf("bucket %zu %.9f\n", bucket, total);
  }

  std::map<std::size_t, double> seconds;
} survey;

std::size_t number_of(const Kernel &kernel) {
  static std::vector<const Kernel *> seen;
  if (std::find(seen.begin(), seen.end(), &kernel) == seen.end())
    seen.push_back(&kernel);
  return std::find(seen.begin(), seen.end(), &kernel) - seen.begin();
}

std::string_view setting(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

} // namespace

void apollo::detail::launch_tuned(Kernel &kernel, Routes &routes,
                                  const Segment &segment, void *body) {
  static const std::string_view surveyed = setting("ORACLE_SURVEY");
  static const std::string_view choices = setting("ORACLE_REPLAY");
  const unsigned size = size_class(trip_count(segment.begin, segment.end));
  const std::size_t bucket = (number_of(kernel) * size_class_count) + size;
  const int variant =
      (surveyed.empty() ? choices.at(bucket) : surveyed.front()) - '0';
  const HostVariant run =
      std::array{kernel.seq, kernel.simd, kernel.omp}.at(variant);

  const auto start = std::chrono::steady_clock::now();
  run(segment, body);
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;

  if (surveyed.empty()) {
    routes.epoch = routing_epoch.load();
    routes.by_size[size] =
        Route(static_cast<Variant>(variant), Route::most_launches);
  } else {
    survey.seconds[bucket] += elapsed.count();
  }
}
