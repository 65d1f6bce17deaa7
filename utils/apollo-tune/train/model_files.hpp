// NAME.json, NAME.cpp and NAME.so. Every failure is a std::runtime_error.
#pragma once

#include "store/model.hpp"

#include <string>
#include <vector>

namespace apollo::tune {

class ModelFiles {
public:
  /// `name` may end in one of the three extensions.
  explicit ModelFiles(std::string name);

  /// Throws unless each of the files is absent, or an intact model.
  void check_replaceable() const;

  struct Outcome {
    std::vector<std::string> written;
    std::vector<std::string> warnings;
  };
  /// An older NAME.so is removed if no new one takes its place.
  Outcome write(const runtime::Model &model, bool compiles) const;

private:
  void check_source() const;
  /// Tries $CXX, then the usual compilers on the path, with no shell. Replaces
  /// NAME.so and returns true once one works. In compiler.cpp.
  bool build_library(const std::string &code,
                     std::vector<std::string> &warnings) const;

  std::string json;
  std::string source;
  std::string library;
};

} // namespace apollo::tune
