#include "commands.hpp"
#include "outputs.hpp"
#include "pool.hpp"

#include <apollo/features.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

namespace suite {
namespace {

/// The launches of a problem in a row, when all get the same.
constexpr int even_repeats = 4;

struct Visit {
  const Kernel *kernel;
  const Loop *loop;
  Problem problem, view;
  int repeats;
  /// Of the reductions of all timed launches.
  double reduced = 0, located = 0;
};

/// One size from each of equal parts of the logarithmic range. They do not
/// depend on which other kernels run.
std::vector<int> draw_sizes(const Kernel &kernel, const MixOptions &options) {
  std::vector<unsigned> words(kernel.name.begin(), kernel.name.end());
  words.push_back(options.seed);
  std::seed_seq seeds(words.begin(), words.end());
  std::mt19937 random(seeds);
  const double range = static_cast<double>(options.largest) / options.smallest;
  std::vector<int> sizes;
  for (int part = 0; part < options.problems; ++part) {
    const double position = (part + 0x1p-32 * random()) / options.problems;
    sizes.push_back(std::lround(options.smallest * std::pow(range, position)));
  }
  return sizes;
}

int repeats_for(int size, const MixOptions &options) {
  if (options.balance == MixOptions::Balance::launches)
    return even_repeats;
  // Each visit has about a quarter of the iterations of the largest size, which
  // makes a step as long as with even repeats.
  return std::max<int>(1, std::lround(options.largest / 4.0 / size));
}

std::vector<Visit> plan_visits(const Form &form,
                               const std::vector<Kernel> &kernels,
                               const Pool &pool, const MixOptions &options) {
  std::vector<Visit> visits;
  for (const Kernel &kernel : kernels) {
    const Loop *loop = find_loop(form.loops, kernel);
    if (loop == nullptr)
      throw std::runtime_error("the form " + form.name + " has no kernel " +
                               std::string(kernel.name) +
                               "; choose among its own with --kernels");
    for (const int size : draw_sizes(kernel, options))
      visits.push_back({&kernel, loop, pool.problem(size), Problem(),
                        repeats_for(size, options)});
  }
  return visits;
}

void run_steps(std::vector<Visit> &visits, const MixOptions &options) {
  std::mt19937 random(options.seed);
  for (int step = 0; step < options.steps; ++step) {
    apollo::set_feature("timestep", step);
    std::shuffle(visits.begin(), visits.end(), random);
    for (Visit &visit : visits)
      for (int repeat = 0; repeat < visit.repeats; ++repeat) {
        visit.loop->launch(visit.view);
        visit.reduced += visit.view.reduced;
        visit.located += visit.view.location;
      }
  }
}

/// Of order 1 at every size, so that no problem hides another's fault.
double checksum_of(const Visit &visit, const Storage &storage, int steps) {
  const ArraySet arrays = visit.kernel->arrays;
  // Problems overwrite each other's outputs, and reading them between timed
  // launches would pull them off the device. So each is launched once more.
  if (arrays & uses::outputs)
    return checksum(
        launch_afresh(*visit.kernel, *visit.loop, storage, visit.problem),
        arrays);
  const double launches = static_cast<double>(steps) * visit.repeats;
  return std::log1p(visit.reduced / launches) +
         visit.located / launches / visit.problem.n;
}

} // namespace

MixResult run_mix(const Form &form, const std::vector<Kernel> &kernels,
                  const MixOptions &options) {
  ArraySet arrays = 0;
  for (const Kernel &kernel : kernels)
    arrays |= kernel.arrays;
  const Pool pool(options.largest, arrays);
  const Problem whole = pool.problem(options.largest);
  std::vector<Visit> visits = plan_visits(form, kernels, pool, options);
  apollo::set_feature("problem_name",
                      options.balance == MixOptions::Balance::launches
                          ? "mix-launches"
                          : "mix-time");

  // Resident arrays move at their first use, so every form's move is timed.
  MixResult result;
  const auto start = Clock::now();
  const auto storage = form.store(whole, arrays);
  for (Visit &visit : visits)
    visit.view = storage->view(visit.problem);
  run_steps(visits, options);
  storage->wait();
  result.seconds = seconds_since(start);

  apollo::set_feature("timestep", options.steps);
  storage->to_host(whole, arrays);
  result.checks["final_outputs"] = checksum(whole, arrays);
  for (const Visit &visit : visits) {
    result.launches += std::int64_t{options.steps} * visit.repeats;
    result.checks[std::string(visit.kernel->name)] +=
        checksum_of(visit, *storage, options.steps);
  }
  for (const auto &[name, sum] : result.checks)
    if (!std::isfinite(sum))
      throw std::runtime_error("the checksum of " + name + " is not finite");
  return result;
}

} // namespace suite
