// The mistakes that one rank can see in its own arguments. Each function
// returns a description, or nothing if there is none.
#pragma once

#include <mpi.h>

#include <initializer_list>
#include <string>

namespace apollo::mpi::detail::collectives {

std::string first_fault(std::initializer_list<std::string> faults);

std::string type_fault(const std::string &name, MPI_Datatype type);
std::string count_fault(const std::string &name, int count);
std::string root_fault(int root, int ranks);
std::string counts_fault(const std::string &name, const int *counts,
                         const int *displacements, int ranks);
/// Also finds blocks that overlap.
std::string receive_counts_fault(const int *counts, const int *displacements,
                                 int ranks);

} // namespace apollo::mpi::detail::collectives
