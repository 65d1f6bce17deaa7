// apollo-tune train
#pragma once

#include <string>
#include <vector>

namespace apollo::tune {

struct TrainOptions {
  std::vector<std::string> inputs; ///< Folders and files of samples.
  std::string name;
  std::string machine;
  bool leaves_one_out = false;
  bool skips_library = false;
};

/// Throws std::runtime_error with a message for the user.
void train(const TrainOptions &options);

} // namespace apollo::tune
