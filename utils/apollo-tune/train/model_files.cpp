#include "train/model_files.hpp"

#include "store/files.hpp"
#include "store/fingerprint.hpp"
#include "store/loaded_model.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace apollo::tune {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view checksum_start = "\n// Checksum of all above: ";
constexpr std::uint64_t most_source_bytes = std::uint64_t{256} << 20U;

/// Nothing parses NAME.cpp, so only this last line (FNV-1a) can tell that it
/// holds nobody's work.
std::string with_checksum(std::string_view text) {
  return std::string(text).append(checksum_start) +
         std::to_string(runtime::fnv1a(text)) + '\n';
}

std::size_t line_of_difference(const std::string &text,
                               const std::string &expected) {
  const auto differs =
      std::mismatch(text.begin(), text.end(), expected.begin(), expected.end());
  return 1 + std::count(text.begin(), differs.first, '\n');
}

} // namespace

ModelFiles::ModelFiles(std::string name) {
  const fs::path path(name);
  if (!path.has_filename() || path.filename() == "." || path.filename() == "..")
    throw std::runtime_error("'" + name + "' is no name for a model's files");
  const std::string extension = path.extension().string();
  if (extension == ".json" || extension == ".cpp" || extension == ".so")
    name.resize(name.size() - extension.size());
  if (path.has_parent_path() && !fs::is_directory(path.parent_path()))
    throw std::runtime_error(path.parent_path().string() +
                             ": there is no such folder");
  json = name + ".json";
  source = name + ".cpp";
  library = name + ".so";
}

void ModelFiles::check_source() const {
  const std::string text = runtime::read_file(source, most_source_bytes);
  if (text == with_checksum(
                  std::string_view(text).substr(0, text.rfind(checksum_start))))
    return;
  const std::size_t line =
      fs::exists(json)
          ? line_of_difference(text, with_checksum(runtime::model_source(
                                         runtime::read_model(json), source)))
          : 0;
  throw runtime::StoreError(source, line, "this is not what apollo-tune wrote");
}

void ModelFiles::check_replaceable() const {
  try {
    if (fs::exists(json))
      runtime::read_model(json);
    if (fs::exists(source))
      check_source();
    if (fs::exists(library))
      runtime::load_model(library);
  } catch (const runtime::StoreError &error) {
    throw std::runtime_error(
        std::string(error.what()) +
        "\nOnly an intact model is overwritten. Move this file away, or choose "
        "another name.");
  }
}

ModelFiles::Outcome ModelFiles::write(const runtime::Model &model,
                                      bool compiles) const {
  const std::string code = with_checksum(runtime::model_source(model, source));
  check_replaceable();

  // What may run out of space comes before the first file changes.
  runtime::Replacement next_json(json);
  next_json.write(runtime::model_json(model, json));
  runtime::Replacement next_source(source);
  next_source.write(code);
  Outcome outcome{{json, source}, {}};
  const bool is_compiled = compiles && build_library(code, outcome.warnings);
  next_source.commit();
  next_json.commit();

  if (is_compiled)
    outcome.written.push_back(library);
  else if (fs::remove(library))
    outcome.warnings.push_back("removed " + library +
                               ", which held an older model");
  return outcome;
}

} // namespace apollo::tune
