// Turns the settings of rank 0 into the planner of an operation.
#pragma once

#include "mpi/tuning/operation_history.hpp"
#include "mpi/tuning/plan.hpp"

#include <map>
#include <memory>
#include <optional>

namespace apollo::mpi::detail {

/// The subject must outlive it.
std::unique_ptr<Planner> planner_for(const Subject &subject,
                                     const OperationHistory &history);

std::optional<std::size_t> find_alternative(const Subject &subject,
                                            const std::string &name);
/// The complaint about a name that it does not find.
std::string no_such_alternative(const Subject &subject,
                                const std::string &name);

/// From a value of APOLLO_MPI, the implementation for each operation. Warns of
/// each entry that it leaves out.
std::map<std::string, std::string> parse_forced(const std::string &text);

} // namespace apollo::mpi::detail
