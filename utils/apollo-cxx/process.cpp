#include "process.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace apollo::cxx {

Output output_of(const Arguments &command) {
  const auto program = llvm::sys::findProgramByName(command.front());
  // In memory, because a compile needs no temporary folder otherwise.
  const int file = memfd_create("output", MFD_CLOEXEC);
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  const bool succeeded =
      program && llvm::sys::ExecuteAndWait(*program, words, std::nullopt,
                                           {std::nullopt, path, ""}) == 0;
  const auto output = llvm::MemoryBuffer::getFileAsStream(path);
  close(file);
  if (!output)
    return {false, ""};
  return {succeeded, (*output)->getBuffer().rtrim('\n').str()};
}

void replace_process(Arguments command) {
  std::vector<char *> argv(command.size() + 1);
  llvm::transform(command, argv.begin(),
                  [](auto &word) { return word.data(); });
  execv(argv.front(), argv.data());
  throw std::system_error(errno, std::generic_category(),
                          "cannot run " + command.front());
}

} // namespace apollo::cxx
