#include "commands.hpp"
#include "outputs.hpp"
#include "pool.hpp"

#include <algorithm>
#include <random>

namespace suite {
namespace {

constexpr double shortest_timing = 2e-3;
/// The tuner gets at least both before it is timed.
constexpr int settling_launches = 64;
constexpr double settling_seconds = 0.03;

struct Contestant {
  std::string label;
  const Form *form;
  const Loop *loop;
  /// The launches in one timing.
  std::int64_t repeats = 1;
};

std::vector<Contestant> contestants_for(const Kernel &kernel,
                                        const std::vector<Form> &forms) {
  std::vector<Contestant> contestants;
  std::map<std::string, int> mentions;
  for (const Form &form : forms)
    if (const Loop *loop = find_loop(form.loops, kernel)) {
      const int mention = ++mentions[form.name];
      const auto suffix = mention == 1 ? "" : "#" + std::to_string(mention);
      contestants.push_back({form.name + suffix, &form, loop});
    }
  return contestants;
}

double time_launches(const Loop &loop, const Storage &storage, Problem &view,
                     std::int64_t count) {
  const auto start = Clock::now();
  for (std::int64_t launch = 0; launch < count; ++launch)
    loop.launch(view);
  storage.wait();
  return seconds_since(start);
}

void settle(const Loop &loop, const Storage &storage, Problem &view) {
  for (double spent = 0; spent < settling_seconds;)
    spent += time_launches(loop, storage, view, settling_launches);
}

double seconds_per_launch(Contestant &contestant, const Storage &storage,
                          Problem &view) {
  // Moves the data, wakes the threads and fills the caches.
  time_launches(*contestant.loop, storage, view, 2);
  for (;; contestant.repeats *= 2) {
    const double seconds =
        time_launches(*contestant.loop, storage, view, contestant.repeats);
    if (seconds >= shortest_timing)
      return seconds / static_cast<double>(contestant.repeats);
  }
}

} // namespace

Cell time_cell(const Kernel &kernel, int size, const std::vector<Form> &forms,
               int rounds) {
  const Pool pool(size, kernel.arrays);
  const Problem problem = pool.problem(size);
  const Reference reference(kernel, *find_loop(serial_loops(), kernel),
                            problem);
  std::vector<Contestant> contestants = contestants_for(kernel, forms);
  std::mt19937 random(size);

  Cell cell;
  for (int round = 0; round < rounds; ++round) {
    std::shuffle(contestants.begin(), contestants.end(), random);
    for (Contestant &contestant : contestants) {
      const Form &form = *contestant.form;
      // Storage lasts for one timing: while the arrays are mapped, Apollo must
      // run on the device. New Resident arrays have their home yet to find.
      const auto storage = form.store(problem, kernel.arrays);
      Problem view = storage->view(problem);
      if (form.is_tuned && (round == 0 || has_device()))
        settle(*contestant.loop, *storage, view);
      cell[contestant.label].push_back(
          seconds_per_launch(contestant, *storage, view));
      if (round == rounds - 1)
        reference.verify(form.name, launch_afresh(kernel, *contestant.loop,
                                                  *storage, problem));
    }
  }
  return cell;
}

} // namespace suite
