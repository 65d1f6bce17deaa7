// `apollo-tune compare`: runs a command as written and tuned, in turn.
#pragma once

#include <string>
#include <vector>

namespace apollo::tune {

struct CompareOptions {
  std::vector<std::string> command;
  unsigned rounds = 15;
  /// Besides standard output and standard error.
  std::vector<std::string> output_files;
  /// Lines that contain one of these are not compared.
  std::vector<std::string> ignored;
  std::string page;
  bool prints_json = false;
};

void compare(const CompareOptions &options);

} // namespace apollo::tune
