// Turns a model's source into a shared library.
#pragma once

#include <string>
#include <vector>

namespace apollo::tune {

/// Tries $CXX, then the usual compilers on the path, with no shell. Replaces
/// the file `library` and returns true once one works. Adds to `failures` a
/// phrase for each that does not.
bool build_library(const std::string &source, const std::string &library,
                   std::vector<std::string> &failures);

} // namespace apollo::tune
