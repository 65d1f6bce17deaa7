// An operation, and the tuners that choose for it.
#pragma once

#include "mpi/collectives/executor.hpp"
#include "mpi/tuning/tuner.hpp"

#include <apollo/mpi/collectives.hpp>

#include <map>
#include <memory>

namespace apollo::mpi::detail::collectives {

class Plan {
public:
  Plan(std::unique_ptr<Operation> operation, std::string forced);

  void run(Buffers buffers);
  void start(const Buffers &buffers);
  void wait();
  Choice choice() const { return tuner->choice(); }

  template <class Kind, class... Counts> void reshape(Counts... counts) {
    require_idle();
    static_cast<Kind &>(*executor->operation).set_counts(counts...);
    executor->drop_schedules();
    select_tuner();
  }

private:
  bool can_take_fast_path(const Buffers &buffers) const;
  void run_with_tuning(Buffers buffers);
  void require_idle() const;
  void select_tuner();
  Subject subject() const;
  std::size_t begin(const Buffers &buffers, bool overlaps);
  void end();

  const char *name;
  std::string forced;
  std::shared_ptr<Communicator> comm;
  std::unique_ptr<Executor> executor; ///< Until MPI is finalised.
  /// By size class, and by whether the calls overlap computation.
  std::map<std::pair<int, bool>, Tuner> tuners;
  // Of the latest call.
  Tuner *tuner = nullptr;
  bool is_overlapped = false;
  Buffers latest;
  Cleanup cleanup{[this] { executor.reset(); }};
};

template <class Kind, class... Arguments>
std::unique_ptr<Plan> make_plan(const std::string &forced,
                                Arguments... arguments) {
  return std::make_unique<Plan>(std::make_unique<Kind>(arguments...), forced);
}

} // namespace apollo::mpi::detail::collectives
