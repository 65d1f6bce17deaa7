// An inspector as plain data: the C++ of include/apollo/detail/inspector.hpp.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace apollo {

struct Inspector {
  /// In the text, `$3$` stands for the name of input 3.
  std::vector<std::string> Declarations;
  std::vector<std::string> Statements;
  /// The inputs that it uses, with their types.
  std::map<unsigned, std::string> Inputs;

  std::set<unsigned> LoadedArrays;
  /// Arrays with stores that it does not see, but that may precede its loads.
  std::set<unsigned> StoredEarly;
  bool RemembersStores = false;
  bool IsRounded = false;
};

} // namespace apollo
