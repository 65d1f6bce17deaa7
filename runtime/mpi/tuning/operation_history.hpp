// What this process has learnt about operations, and what earlier runs stored.
// Only rank 0 of an operation uses it. Thread-safe.
#pragma once

#include "mpi/support/communicator.hpp"
#include "mpi/tuning/findings.hpp"
#include "store/history_file.hpp"

namespace apollo::mpi::detail {

class OperationHistory {
public:
  /// Collective. The subject must outlive it.
  OperationHistory(const Communicator &comm, const Subject &subject);

  Findings recall() const;
  void learn(const Findings &findings) const;

private:
  const Subject &subject;
  runtime::SubjectKey key;
  runtime::Problem problem;
};

} // namespace apollo::mpi::detail
