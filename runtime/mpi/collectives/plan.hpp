// An operation with its own communicator, and the tuners that choose for it.
#pragma once

#include "mpi/collectives/engine.hpp"
#include "mpi/tuning/tuner.hpp"

#include <functional>
#include <map>
#include <memory>

namespace apollo::mpi::detail::collectives {

class Plan {
public:
  using Maker = std::function<std::unique_ptr<Operation>(const Communicator &)>;

  Plan(std::string name, MPI_Comm original, std::string forced,
       const Maker &make_operation);

  void run(Buffers buffers);
  void start(const Buffers &buffers);
  void wait();
  Choice choice() const { return tuner->choice(); }

  template <class Kind, class... Counts> void reshape(Counts... counts) {
    require_idle();
    static_cast<Kind &>(engine->operation()).set_counts(counts...);
    engine->forget_programs();
    select_tuner();
  }

private:
  bool is_routine(const Buffers &buffers) const;
  void run_watched(Buffers buffers);
  void require_idle() const;
  void select_tuner();
  Subject subject() const;
  std::size_t begin(const Buffers &buffers, bool overlaps);
  void end();

  std::string name;
  std::string forced;
  Communicator comm;
  std::unique_ptr<Engine> engine; ///< Until MPI is finalised.
  /// By size class, and by whether the calls overlap computation.
  std::map<std::pair<int, bool>, Tuner> tuners;
  // Of the latest call.
  Tuner *tuner = nullptr;
  bool is_overlapped = false;
  Buffers latest;
  Cleanup cleanup{[this] { engine.reset(); }};
};

template <class Kind, class... Arguments>
std::unique_ptr<Plan> make_plan(const std::string &name, MPI_Comm comm,
                                const std::string &forced,
                                Arguments... arguments) {
  return std::make_unique<Plan>(
      name, comm, forced, [&](const Communicator &own) {
        return std::make_unique<Kind>(own, name, arguments...);
      });
}

} // namespace apollo::mpi::detail::collectives
