#pragma once

#include "../ranks.hpp"

#include <mpi.h>

#include <numeric>

namespace amr {

/// What the tuned and the plain communication have in common.
class MpiRanks : public Ranks {
public:
  MpiRanks() {
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }

  int rank() const override { return own_rank; }
  int count() const override { return ranks; }

private:
  std::vector<char> concatenate_bytes(std::vector<char> own) override {
    const auto size = static_cast<int>(own.size());
    std::vector<int> sizes(ranks), offsets(ranks + 1);
    MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::partial_sum(sizes.begin(), sizes.end(), offsets.begin() + 1);
    std::vector<char> all(offsets.back());
    MPI_Allgatherv(own.data(), size, MPI_BYTE, all.data(), sizes.data(),
                   offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
    return all;
  }

  int own_rank = 0;
  int ranks = 0;
};

} // namespace amr
