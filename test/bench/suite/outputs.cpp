#include "outputs.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace suite {
namespace {

/// What outputs hold before a launch: the kernels that add to them start there.
constexpr int blank = 3;

constexpr double element_tolerance = 1e-11;
/// The order of a long sum matters more.
constexpr double reduction_tolerance = 1e-10;

bool is_close(double found, double wanted, double tolerance) {
  return std::fabs(found - wanted) <=
         tolerance * std::max(1.0, std::fabs(wanted));
}

double summand(double value) { return 2 * std::fabs(value) + value; }
/// Its low bits would be lost in a sum of whole codes.
double summand(unsigned code) { return code % 251; }

template <class T> double weighted_mean(const T *data, int count) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < count; ++i)
    sum += (1 + 0x1p-10 * (i & 1023)) * summand(data[i]);
  return sum / count;
}

} // namespace

Problem launch_afresh(const Kernel &kernel, const Loop &loop,
                      const Storage &storage, const Problem &problem) {
  storage.to_host(problem, kernel.arrays);
  for_each_output(problem, kernel.arrays, [](auto *data, int count) {
#pragma omp parallel for
    for (int i = 0; i < count; ++i)
      data[i] = blank;
  });
  storage.host_changed(problem, kernel.arrays);

  Problem view = storage.view(problem);
  loop.launch(view);
  storage.wait();
  storage.to_host(problem, kernel.arrays);

  Problem result = problem;
  result.reduced = view.reduced;
  result.location = view.location;
  return result;
}

double checksum(const Problem &result, ArraySet arrays) {
  double sum = 0;
  // The factor tells outputs that were swapped.
  for_each_output(result, arrays, [&](const auto *data, int count) {
    sum = 2 * sum + weighted_mean(data, count);
  });
  return sum;
}

Reference::Reference(const Kernel &kernel, const Loop &loop,
                     const Problem &problem)
    : kernel(kernel), wanted(launch_afresh(kernel, loop, Storage(), problem)) {
  for_each_output(wanted, kernel.arrays, [&](const auto *data, int count) {
    elements.insert(elements.end(), data, data + count);
  });
}

void Reference::verify(const std::string &form, const Problem &result) const {
  const auto fail = [&](const std::string &what, double found, double right) {
    std::ostringstream message;
    message.precision(17);
    message << kernel.name << " of size " << result.n
            << " is wrong in the form " << form << ": " << what << " is "
            << found << ", not " << right;
    throw std::runtime_error(message.str());
  };
  if (!is_close(result.reduced, wanted.reduced, reduction_tolerance))
    fail("the reduction", result.reduced, wanted.reduced);
  if (result.location != wanted.location)
    fail("the location", result.location, wanted.location);

  const double *right = elements.data();
  int output = 1;
  for_each_output(result, kernel.arrays, [&](const auto *data, int count) {
    for (int i = 0; i < count; ++i)
      if (!is_close(data[i], right[i], element_tolerance))
        fail("element " + std::to_string(i) + " of output " +
                 std::to_string(output),
             data[i], right[i]);
    right += count;
    ++output;
  });
}

} // namespace suite
