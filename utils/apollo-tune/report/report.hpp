// `apollo-tune report`.
#pragma once

#include <string>

namespace apollo::tune {

struct ReportOptions {
  std::string directory;
  /// Empty to fit a tree for each kernel to its samples.
  std::string model;
  /// A machine's key or a part of it. Needed if the samples are from several.
  std::string machine;
  std::string output = "apollo-report.html";
};

/// Prints a table of kernels and writes the page. Throws std::runtime_error
/// with a message for the user.
void report(const ReportOptions &options);

} // namespace apollo::tune
