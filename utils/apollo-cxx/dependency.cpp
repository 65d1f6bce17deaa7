#include "dependency.hpp"

#include <fstream>
#include <functional>
#include <iomanip>
#include <sstream>

namespace apollo::cxx {
namespace {

namespace fs = std::filesystem;

std::string string_macro(const std::string &name, const std::string &value) {
  std::ostringstream flag;
  flag << "-D" << name << '=' << std::quoted(value);
  return flag.str();
}

std::size_t hash_of(const fs::path &file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::hash<std::string>{}(bytes.str());
}

} // namespace

Arguments plugin_in_dependencies(const fs::path &prefix) {
  return {"-Xclang", "-fdepfile-entry=" + (prefix / "lib/apollo").string()};
}

Arguments plugin_in_line_markers(const fs::path &prefix) {
  const fs::path plugin = prefix / "lib/apollo";
  // Like <built-in>, a name in angle brackets is taken for no file.
  const std::string hash = "<plugin " + std::to_string(hash_of(plugin)) + ">";
  return {string_macro("APOLLO_PLUGIN_HASH", hash),
          string_macro("APOLLO_PLUGIN_PATH", plugin), "-include",
          prefix / "share/apollo/name_plugin.h"};
}

} // namespace apollo::cxx
