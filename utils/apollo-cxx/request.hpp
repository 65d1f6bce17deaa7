// What apollo-c++ needs to know of its arguments and of where it is installed.
#pragma once

#include "process.hpp"

#include <filesystem>
#include <set>

namespace apollo::cxx {

struct Request {
  /// The folder of Apollo's bin, lib and include.
  std::filesystem::path prefix;
  /// For Clang, with Apollo's options and some of the linker's translated.
  Arguments clang_arguments;
  std::optional<std::string> offload;
  std::optional<std::filesystem::path> cuda;
  /// Those that tell Clang where ROCm's device libraries are.
  Arguments rocm_options;
  /// From Clang's own offload flags.
  std::set<std::string> clang_targets;
  /// Programs that list this machine's GPUs, in place of LLVM's.
  std::optional<std::string> nvptx_arch;
  std::optional<std::string> amdgpu_arch;
  /// The kinds of input. A header is none: it gives the linker nothing.
  bool has_source = false;
  bool has_object = false;
  bool has_library = false;
  /// The name of a C++ input that is already preprocessed.
  std::optional<std::string> preprocessed;
  /// The values of all -fsanitize= options, run together.
  std::string sanitizers;
  /// With -r, whose result is an object, and can take no shared library.
  bool links_partially = false;
  bool links_with_lld = false;
  bool is_unoptimised = true;
  bool wants_debug_info = false;
  bool hides_warnings = false;
};

/// Looks inside response files too. Throws on a bad option.
Request parse(const Arguments &given, const std::filesystem::path &prefix);

} // namespace apollo::cxx
