// Checks whose outcome is the same on every rank. All are collective.
#pragma once

#include <apollo/mpi/error.hpp>

#include <mpi.h>

#include <chrono>
#include <cstdint>
#include <new>
#include <string>
#include <vector>

namespace apollo::mpi::detail {

bool holds_everywhere(MPI_Comm comm, bool holds_here);

/// Takes the status of a collective MPI call that was to do `task`. MPI may
/// leave the others waiting inside such a call when one rank fails, and nothing
/// can get them out. So that rank ends the job if they do not come in time.
bool succeeded_everywhere(
    MPI_Comm comm, int status, const char *task,
    std::chrono::seconds limit = std::chrono::seconds(30));

/// Returns the value that `root` passes, which must be plain data.
template <class T> T broadcast_value(MPI_Comm comm, T value, int root = 0) {
  MPI_Bcast(&value, sizeof value, MPI_BYTE, root, comm);
  return value;
}

/// The same for a string, or a vector of plain data.
template <class Items>
Items broadcast_items(MPI_Comm comm, Items items, int root = 0) {
  items.resize(broadcast_value(comm, items.size(), root));
  if (!items.empty())
    MPI_Bcast(items.data(), static_cast<int>(items.size() * sizeof items[0]),
              MPI_BYTE, root, comm);
  return items;
}

/// `error` is empty on a rank that has none. If any rank has one, all throw
/// the Error "apollo::mpi: OPERATION: on rank N, ERROR" for the lowest.
void raise_any_error(MPI_Comm comm, const std::string &operation,
                     const std::string &error);

struct NamedValue {
  std::string name;
  std::int64_t value;
};

/// All ranks pass the same names. If a value differs, all throw the Error
/// "apollo::mpi: OPERATION: NAME is 4 on rank 0 but 5 on rank 3".
void require_same(MPI_Comm comm, const std::string &operation,
                  const std::vector<NamedValue> &values);
void require_same(MPI_Comm comm, const std::string &operation,
                  const std::string &name, const std::string &text);

/// Not collective, and the action must not be: false if it runs out of memory.
template <class Action> bool has_memory_for(const Action &action) {
  try {
    action();
    return true;
  } catch (const std::bad_alloc &) {
    return false;
  }
}

/// Runs such an action. False on all ranks if any runs out of memory.
template <class Action>
bool has_memory_everywhere(MPI_Comm comm, const Action &action) {
  return holds_everywhere(comm, has_memory_for(action));
}

/// Not collective: for a mistake that leaves no way to tell the other ranks.
[[noreturn]] void raise_here(const std::string &operation,
                             const std::string &error);

/// Ends the job. For a call that its tuner has counted: if this rank made it
/// again, it would be out of step with the others.
[[noreturn]] void fail_for_memory(const std::string &operation);

template <class Action>
void run_or_fail_for_memory(const char *operation, const Action &action) {
  if (!has_memory_for(action))
    fail_for_memory(operation);
}

} // namespace apollo::mpi::detail
