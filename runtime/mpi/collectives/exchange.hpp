// What alltoall and alltoallv share, which is all of their algorithms.
#pragma once

#include "mpi/collectives/redistribution.hpp"

namespace apollo::mpi::detail::collectives {

class Exchange : public Redistribution {
public:
  std::vector<Algorithm> own_algorithms() const override;
  bool needs_copy_in_place() const override { return true; }
  void write(Program &program, const Algorithm &algorithm,
             bool is_in_place) const override;

protected:
  using Redistribution::Redistribution;

  /// Collective. Changes nothing if the blocks do not fit the other ranks'.
  void agree_on(Blocks sent, Blocks received);

private:
  Blocks set_aside(Program &program) const;
  void shift(Program &program, const Blocks &sent, int batch) const;
  void pair_by_xor(Program &program, const Blocks &sent) const;

  Blocks outgoing;
  /// The most other ranks that any sends to or receives from.
  int most_partners = 0;
};

} // namespace apollo::mpi::detail::collectives
