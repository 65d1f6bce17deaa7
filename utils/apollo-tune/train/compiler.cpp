// Turns a model's source into a shared library.
#include "store/files.hpp"
#include "support/scope_exit.hpp"
#include "train/containers.hpp"
#include "train/model_files.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>

namespace apollo::tune {
namespace {

/// Returns what went wrong, if anything. `command` is split at spaces, as in
/// `CXX="ccache g++"`, unless it names a file.
std::string compile(const std::string &command, const std::string &source,
                    const std::string &output) {
  std::istringstream stream(command);
  std::vector<std::string> words(std::istream_iterator<std::string>(stream),
                                 {});
  if (words.empty() || access(command.c_str(), X_OK) == 0)
    words = {command};
  words.insert(words.end(), {"-O1", "-shared", "-fPIC", source, "-o", output});
  auto argv = mapped(words, [](const std::string &word) {
    return const_cast<char *>(word.c_str());
  });
  argv.push_back(nullptr);

  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ))
    return error == ENOENT ? "not found" : std::strerror(error);
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0)
    return "failed";
  return access(output.c_str(), F_OK) == 0 ? "" : "wrote nothing";
}

} // namespace

bool ModelFiles::build_library(const std::string &code,
                               std::vector<std::string> &warnings) const {
  std::vector<std::string> commands{"c++", "g++", "clang++", APOLLO_CLANG_NAME};
  const char *chosen = std::getenv("CXX");
  const bool has_chosen = chosen != nullptr && *chosen != '\0';
  if (has_chosen)
    commands.insert(commands.begin(), chosen);

  std::vector<std::string> failures;
  for (const std::string &command : commands) {
    // Beside the library, since the system's temporary folder may be missing.
    std::string folder = std::filesystem::absolute(library).parent_path() /
                         ".apollo-tune-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr)
      runtime::throw_errno(library, "cannot make a folder to compile in");
    const runtime::ScopeExit remove_folder([&] {
      std::error_code ignored;
      std::filesystem::remove_all(folder, ignored);
    });
    const std::string input = folder + "/model.cpp";
    const std::string output = folder + "/model.so";
    runtime::replace_file(input, code);
    const std::string failure = compile(command, input, output);
    if (failure.empty()) {
      runtime::install_model_library(output, library);
      if (has_chosen && !failures.empty())
        warnings.push_back("used another compiler than CXX (" +
                           failures.front() + ")");
      return true;
    }
    failures.push_back(std::string(command).append(": ").append(failure));
  }
  warnings.push_back("no compiler could build " + library + " (" +
                     joined(failures, "; ") + "); set CXX, or load " + json);
  return false;
}

} // namespace apollo::tune
