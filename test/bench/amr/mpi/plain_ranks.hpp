// Communication as it is usually written by hand: the baseline.
#pragma once

#include "../rim.hpp"
#include "mpi_ranks.hpp"

namespace amr {

class PlainRanks final : public MpiRanks {
public:
  ~PlainRanks() override {
    for (MPI_Datatype &type : types)
      MPI_Type_free(&type);
  }

  double least(double own) override {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    return own;
  }

  void unite(std::vector<char> &flags) override {
    MPI_Allreduce(MPI_IN_PLACE, flags.data(), static_cast<int>(flags.size()),
                  MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  }

  Exchange make_exchange(int columns) override {
    const int band = ghost_width * columns;
    MPI_Datatype bands = MPI_DATATYPE_NULL;
    MPI_Type_vector(Rim::planes, band, Rim::rows * columns, MPI_DOUBLE, &bands);
    MPI_Type_commit(&bands);
    types.push_back(bands);

    const int below = rank() > 0 ? rank() - 1 : MPI_PROC_NULL;
    const int above = rank() + 1 < count() ? rank() + 1 : MPI_PROC_NULL;
    return [=](apollo::ResidentArray<double> &rim) {
      const auto at = [&](std::size_t k) { return &rim[k * band]; };
      MPI_Request requests[4];
      rim.to_host();
      MPI_Irecv(at(0), 1, bands, below, 0, MPI_COMM_WORLD, &requests[0]);
      MPI_Irecv(at(3), 1, bands, above, 0, MPI_COMM_WORLD, &requests[1]);
      MPI_Isend(at(1), 1, bands, below, 0, MPI_COMM_WORLD, &requests[2]);
      MPI_Isend(at(2), 1, bands, above, 0, MPI_COMM_WORLD, &requests[3]);
      MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
      rim.host_changed();
    };
  }

private:
  std::vector<MPI_Datatype> types;
};

} // namespace amr
