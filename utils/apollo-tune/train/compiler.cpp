#include "train/compiler.hpp"

#include "store/files.hpp"
#include "store/model.hpp"
#include "support/scope_exit.hpp"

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
  std::vector<std::string> words;
  std::istringstream stream(command);
  for (std::string word; stream >> word;)
    words.push_back(word);
  if (words.empty() || access(command.c_str(), X_OK) == 0)
    words = {command};
  words.insert(words.end(), {"-O1", "-shared", "-fPIC", source, "-o", output});
  std::vector<char *> argv;
  argv.reserve(words.size() + 1);
  for (std::string &word : words)
    argv.push_back(word.data());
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

bool build_library(const std::string &source, const std::string &library,
                   std::vector<std::string> &failures) {
  std::vector<std::string> commands{"c++", "g++", "clang++", APOLLO_CLANG_NAME};
  if (const char *chosen = std::getenv("CXX");
      chosen != nullptr && *chosen != '\0')
    commands.insert(commands.begin(), chosen);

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
    runtime::replace_file(input, source);
    const std::string failure = compile(command, input, output);
    if (failure.empty()) {
      runtime::install_model_library(output, library);
      return true;
    }
    failures.push_back(std::string(command).append(": ").append(failure));
  }
  return false;
}

} // namespace apollo::tune
