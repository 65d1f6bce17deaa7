#include "request.hpp"

#include "linking.hpp"
#include "text.hpp"

#include <cctype>
#include <fstream>
#include <map>
#include <stdexcept>

namespace apollo::cxx {
namespace {

constexpr int deepest_response_file = 32;

/// With GCC's quotes and backslashes.
Arguments words_of(std::istream &text) {
  Arguments words(1);
  char quote = '\0';
  for (char letter = 0; text.get(letter);) {
    if (letter == '\\' && text.get(letter)) {
      words.back() += letter;
      continue;
    }
    if (quote == '\0' ? letter == '"' || letter == '\'' : letter == quote)
      quote = quote == '\0' ? letter : '\0';
    else if (quote != '\0' || !std::isspace(static_cast<unsigned char>(letter)))
      words.back() += letter;
    else if (!words.back().empty())
      words.emplace_back();
  }
  if (words.back().empty())
    words.pop_back();
  return words;
}

void expand(const std::string &argument, Arguments &into, int depth = 0) {
  std::ifstream file(after(argument, "@").value_or(""));
  if (!file)
    return into.push_back(argument);
  if (depth == deepest_response_file)
    throw std::runtime_error("the response file " + argument +
                             " includes itself");
  for (const std::string &word : words_of(file))
    expand(word, into, depth + 1);
}

/// An option that is missing here only makes its value pass for an input.
bool takes_next_argument(const std::string &option) {
  static const std::set<std::string> options{
      "-D",       "-I",      "-MF",      "-MQ",     "-MT",    "-U", "-imacros",
      "-include", "-iquote", "-isystem", "-target", "-mllvm", "-o", "-x"};
  return options.count(option) != 0 || starts_with(option, "-X");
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

/// Each after an -Xlinker. Empty unless one of them has to be respelled.
Arguments linker_flags(const Arguments &given) {
  Arguments words;
  std::error_code ignored;
  for (const std::string &argument : given) {
    // A pipe could not be read again.
    if (std::filesystem::is_regular_file(after(argument, "@").value_or(""),
                                         ignored))
      expand(argument, words);
    else if (!argument.empty())
      words.push_back(argument);
  }
  Arguments flags;
  bool differs = false;
  for (const std::string &word : words)
    for (const std::string &part : respell_for_wrapper(word)) {
      flags.insert(flags.end(), {"-Xlinker", part});
      differs |= part != word;
    }
  return differs ? flags : Arguments{};
}

class Parser {
public:
  void add(const std::string &argument) {
    Arguments words;
    expand(argument, words);
    Arguments respelled;
    for (const std::string &word : words) {
      const Arguments spelling = respell(word);
      respelled.insert(respelled.end(), spelling.begin(), spelling.end());
      note(word);
    }
    // A response file may hold more than a command line can. A pipe, though,
    // cannot be read again.
    std::error_code ignored;
    if (respelled == words && std::filesystem::is_regular_file(
                                  after(argument, "@").value_or(""), ignored))
      respelled = {argument};
    request.passed_on.insert(request.passed_on.end(), respelled.begin(),
                             respelled.end());
  }

  Request request;

private:
  Arguments respell(const std::string &word) const {
    if (awaits_value == "-Xlinker") {
      const Arguments flags = linker_flags({word});
      return flags.empty() ? Arguments{word}
                           : Arguments(flags.begin() + 1, flags.end());
    }
    if (const auto list = after(word, "-Wl,"); list && awaits_value.empty())
      if (Arguments flags = linker_flags(split(*list, ',')); !flags.empty())
        return flags;
    if (starts_with(word, "--apollo-offload="))
      return {};
    const auto option = after(word, "--apollo-");
    return {option ? "-fplugin-arg-apollo-" + *option : word};
  }

  void note(const std::string &word) {
    if (!awaits_value.empty()) {
      if (awaits_value == "-x")
        language = word;
      request.has_library |= awaits_value == "-Xlinker";
      awaits_value.clear();
    } else if (takes_next_argument(word)) {
      awaits_value = word;
    } else if (word == "-" || !starts_with(word, "-")) {
      note_input(word);
    } else {
      note_option(word);
    }
  }

  void note_option(const std::string &option) {
    if (option == "--apollo-offload")
      throw std::runtime_error("--apollo-offload needs '=' and a target");
    const auto store = [&](const char *flag, auto &into) {
      if (const auto value = after(option, flag))
        into = *value;
    };
    store("--apollo-offload=", request.offload);
    store("--cuda-path=", request.cuda);
    store("--nvptx-arch-tool=", request.nvptx_arch);
    store("--amdgpu-arch-tool=", request.amdgpu_arch);
    store("-x", language);

    for (const char *flag : {"--offload-arch=", "-fopenmp-targets="})
      if (const auto target = after(option, flag))
        request.own_targets.insert(*target);
    if (starts_with(option, "--rocm-") || option == "-nogpulib")
      request.rocm_options.push_back(option);
    request.hides_warnings |= option == "-w";
    request.sanitizers += after(option, "-fsanitize=").value_or("");
    request.links_partially |= option == "-r";
    if (starts_with(option, "-fuse-ld=") || starts_with(option, "--ld-path="))
      request.links_with_lld = option.find("lld") != std::string::npos;
    request.wants_debug_info |= starts_with(option, "-g") && option != "-g0";
    if (starts_with(option, "-O"))
      request.is_unoptimised = option != "-O2" && option != "-O3" &&
                               option != "-O4" && option != "-Ofast";
    request.has_library |=
        starts_with(option, "-l") || starts_with(option, "-Wl,");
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

  std::string awaits_value;
  std::string language = "none";
};

} // namespace

Request parse(const Arguments &given) {
  Parser parser;
  for (const std::string &argument : given)
    parser.add(argument);
  return std::move(parser.request);
}

} // namespace apollo::cxx
