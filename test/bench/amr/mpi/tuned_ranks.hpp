// Communication through apollo::mpi.
#pragma once

#include "../rim.hpp"
#include "mpi_ranks.hpp"

#include <apollo/mpi/mpi.hpp>

#include <map>
#include <memory>

namespace amr {

class TunedRanks final : public MpiRanks {
public:
  double least(double own) override {
    find_least(MPI_IN_PLACE, &own);
    return own;
  }

  void unite(std::vector<char> &flags) override {
    const auto size = static_cast<int>(flags.size());
    const auto plan =
        unions.try_emplace(size, size, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD).first;
    plan->second(MPI_IN_PLACE, flags.data());
  }

  Exchange make_exchange(int columns) override {
    const int dimensions[] = {1, count(), 1}, periodic[] = {0, 0, 0};
    MPI_Comm cart = MPI_COMM_NULL;
    MPI_Cart_create(MPI_COMM_WORLD, 3, dimensions, periodic, 0, &cart);
    const apollo::mpi::HaloShape shape{
        {Rim::planes, Rim::rows - 2 * ghost_width, columns},
        {0, ghost_width, 0}};
    const auto halo =
        std::make_shared<apollo::mpi::HaloExchange<double>>(cart, shape);
    MPI_Comm_free(&cart);
    return [halo](apollo::ResidentArray<double> &rim) {
      halo->exchange(rim.data());
    };
  }

  void share_tuning() override { job.share(); }

private:
  apollo::mpi::Job job;
  apollo::mpi::Allreduce find_least{1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD};
  /// By size, which is one for each level.
  std::map<int, apollo::mpi::Allreduce> unions;
};

} // namespace amr
