// apollo-c++: clang++ with Apollo's plugin, OpenMP and runtime added.
#include "command.hpp"

#include <exception>
#include <iostream>

namespace {

constexpr const char *usage = R"(usage: apollo-c++ [options] [clang++ arguments]

  --apollo-offload=TARGET   none, host, native, sm_NN or gfxNNN. The default is
                            native where a GPU and its toolkit are found, and
                            none elsewhere.
  --apollo-remarks[=WHICH]  all, refusals (the default) or none.
  --apollo-save-rewritten[=FILE|FOLDER]
                            Keep the rewritten source, as NAME.apollo.cpp.
  --apollo-include=KIND:GLOB, --apollo-exclude=KIND:GLOB
                            Choose the RAJA loops to tune, by file, function or
                            name.
  --cuda-path=DIR           The CUDA 11 or 12 toolkit. APOLLO_CUDA_PATH does the
                            same; without either, one is searched for.

Everything else goes to clang++; see `)" APOLLO_CLANG " --help`.\n";

} // namespace

int main(int argc, char **argv) {
  using namespace apollo::cxx;
  try {
    const Arguments given(argv + 1, argv + argc);
    if (given == Arguments{"--help"} || given == Arguments{"--apollo-help"}) {
      std::cout << usage;
      return 0;
    }
    const auto program = std::filesystem::read_symlink("/proc/self/exe");
    replace_process(
        clang_command(parse(given, program.parent_path().parent_path())));
  } catch (const std::exception &error) {
    std::cerr << "apollo-c++: error: " << error.what() << '\n';
    return 1;
  }
}
