// Where the MPI library keeps the files behind its windows.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace apollo::mpi::detail {

/// All that it might use, or nothing if that cannot be found out.
std::optional<std::vector<std::string>> backing_folders();

} // namespace apollo::mpi::detail
