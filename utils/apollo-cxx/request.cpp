#include "request.hpp"

#include "linking.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>

#include <map>
#include <stdexcept>

namespace apollo::cxx {
namespace {

using llvm::StringRef;

/// The words of `@FILE`, as Clang reads them. Any other argument is one word.
Arguments expand(const std::string &argument) {
  llvm::BumpPtrAllocator memory;
  llvm::cl::ExpansionContext context(memory, llvm::cl::TokenizeGNUCommandLine);
  llvm::SmallVector<const char *> words{argument.c_str()};
  if (llvm::Error error = context.expandResponseFiles(words))
    throw std::runtime_error(llvm::toString(std::move(error)));
  return {words.begin(), words.end()};
}

/// Whether it is a response file that can be read again, as a pipe cannot.
bool is_rereadable(StringRef argument) {
  return argument.consume_front("@") &&
         llvm::sys::fs::is_regular_file(argument);
}

/// An option that is missing here only makes its value pass for an input.
bool takes_next_argument(const std::string &option) {
  static const std::set<std::string> options{
      "-D",       "-I",      "-MF",      "-MQ",     "-MT",    "-U", "-imacros",
      "-include", "-iquote", "-isystem", "-target", "-mllvm", "-o", "-x"};
  return options.count(option) != 0 || StringRef(option).starts_with("-X");
}

/// As -x spells it, where that has a name for it.
std::string kind_of(const std::filesystem::path &input) {
  static const std::map<std::string, std::string> kinds{
      {".H", "c++-header"},   {".h", "c++-header"},   {".hh", "c++-header"},
      {".hpp", "c++-header"}, {".hxx", "c++-header"}, {".ii", "c++-cpp-output"},
      {".a", "library"},      {".so", "library"},     {".o", "object"}};
  const auto found = kinds.find(input.extension());
  if (found != kinds.end())
    return found->second;
  const bool is_versioned =
      input.filename().string().find(".so.") != std::string::npos;
  return is_versioned ? "library" : "c++";
}

/// Each after an -Xlinker. Empty unless one of them has to be translated.
Arguments linker_flags(llvm::ArrayRef<StringRef> given) {
  Arguments words;
  for (const StringRef argument : given) {
    if (is_rereadable(argument))
      append(words, expand(argument.str()));
    else if (!argument.empty())
      words.emplace_back(argument);
  }
  Arguments flags;
  bool differs = false;
  for (const std::string &word : words)
    for (const std::string &part : translate_for_wrapper(word)) {
      append(flags, {"-Xlinker", part});
      differs |= part != word;
    }
  return differs ? flags : Arguments{};
}

class Parser {
public:
  void add(const std::string &argument) {
    const Arguments words = expand(argument);
    Arguments translated;
    for (const std::string &word : words) {
      append(translated, translate(word));
      note(word);
    }
    // A response file may hold more than a command line can.
    if (translated == words && is_rereadable(argument))
      translated = {argument};
    append(request.clang_arguments, translated);
  }

  Request request;

private:
  Arguments translate(StringRef word) const {
    if (pending_option == "-Xlinker") {
      const Arguments flags = linker_flags(word);
      return flags.empty() ? Arguments{word.str()}
                           : Arguments(flags.begin() + 1, flags.end());
    }
    if (StringRef list = word;
        pending_option.empty() && list.consume_front("-Wl,")) {
      llvm::SmallVector<StringRef> parts;
      list.split(parts, ',');
      if (Arguments flags = linker_flags(parts); !flags.empty())
        return flags;
    }
    if (word.starts_with("--apollo-offload="))
      return {};
    if (word.consume_front("--apollo-"))
      return {"-fplugin-arg-apollo-" + word.str()};
    return {word.str()};
  }

  void note(const std::string &word) {
    if (!pending_option.empty()) {
      if (pending_option == "-x")
        language = word;
      request.has_library |= pending_option == "-Xlinker";
      pending_option.clear();
    } else if (takes_next_argument(word)) {
      pending_option = word;
    } else if (word == "-" || !StringRef(word).starts_with("-")) {
      note_input(word);
    } else {
      note_option(word);
    }
  }

  void note_option(StringRef option) {
    if (option == "--apollo-offload")
      throw std::runtime_error("--apollo-offload needs '=' and a target");
    const auto store = [&](const char *flag, auto &into) {
      if (StringRef value = option; value.consume_front(flag))
        into = value.str();
    };
    store("--apollo-offload=", request.offload);
    store("--cuda-path=", request.cuda);
    store("--nvptx-arch-tool=", request.nvptx_arch);
    store("--amdgpu-arch-tool=", request.amdgpu_arch);
    store("-x", language);

    for (const char *flag : {"--offload-arch=", "-fopenmp-targets="})
      if (StringRef target = option; target.consume_front(flag))
        request.clang_targets.emplace(target);
    if (option.starts_with("--rocm-") || option == "-nogpulib")
      request.rocm_options.emplace_back(option);
    request.hides_warnings |= option == "-w";
    if (StringRef names = option; names.consume_front("-fsanitize="))
      request.sanitizers += names;
    request.links_partially |= option == "-r";
    if (option.starts_with("-fuse-ld=") || option.starts_with("--ld-path="))
      request.links_with_lld = option.contains("lld");
    request.wants_debug_info |= option.starts_with("-g") && option != "-g0";
    if (option.starts_with("-O"))
      request.is_unoptimised = option != "-O2" && option != "-O3" &&
                               option != "-O4" && option != "-Ofast";
    request.has_library |=
        option.starts_with("-l") || option.starts_with("-Wl,");
  }

  void note_input(const std::filesystem::path &input) {
    const std::string kind = language == "none" ? kind_of(input) : language;
    if (kind == "library")
      request.has_library = true;
    else if (kind == "object")
      request.has_object = true;
    else if (kind.find("-header") == std::string::npos)
      request.has_source = true;
    if (kind == "c++-cpp-output")
      request.preprocessed = input;
  }

  std::string pending_option;
  std::string language = "none";
};

} // namespace

Request parse(const Arguments &given, const std::filesystem::path &prefix) {
  Parser parser;
  parser.request.prefix = prefix;
  for (const std::string &argument : given)
    parser.add(argument);
  return std::move(parser.request);
}

} // namespace apollo::cxx
