#include "linking.hpp"

#include "cuda.hpp"
#include "text.hpp"

#include <algorithm>
#include <stdexcept>

namespace apollo::cxx {
namespace {

namespace fs = std::filesystem;

std::set<std::string> host_device_triples(const Request &request) {
  const std::string host = APOLLO_HOST_TRIPLE;
  std::set<std::string> triples{host};
  for (const std::string &targets : request.own_targets)
    for (const std::string &target : split(targets, ','))
      if (starts_with(target, host.substr(0, host.find('-'))))
        triples.insert(target);
  return triples;
}

Arguments toolkit_if_any(const Request &request, const fs::path &prefix) try {
  return {"--cuda-path=" + choose_cuda(request.cuda, prefix).string()};
} catch (const std::runtime_error &) {
  return {};
}

} // namespace

Arguments respell_for_wrapper(const std::string &argument) {
  // It would take all later archives whole, LLVM's runtime for every GPU too.
  if (argument == "--pop-state" || argument == "-pop-state")
    return {"--no-whole-archive", argument};
  // It hands the other forms to a Clang that does not know them.
  if (argument == "--rpath")
    return {"-rpath"};
  for (const char *form : {"-rpath=", "--rpath="})
    if (const auto folder = after(argument, form))
      return {"-rpath", *folder};
  // It takes these for -L.
  if (argument == "--library")
    return {"-l"};
  if (const auto name = after(argument, "--library="))
    return {"-l" + *name};
  return {argument};
}

/// Objects and archives may have code for any device, whatever the link's own.
Arguments wrapper_flags(const Request &request, const Arguments &offloading,
                        const fs::path &prefix) {
  // It rejects a library in the folders that only the linker searches.
  Arguments options{"-L=/usr/local/lib/" APOLLO_MULTIARCH,
                    "-L=/usr/local/lib64", "-L=/usr/local/lib"};
  // LLVM's runtime for GPUs links only when it is optimised.
  if (request.is_unoptimised)
    options.emplace_back("--opt-level=O2");
  // Or --gc-sections would take the table of kernels.
  if (request.links_with_lld)
    options.insert(options.end(), {"-z", "nostart-stop-gc"});
  const bool has_toolkit =
      std::any_of(offloading.begin(), offloading.end(), [](const auto &flag) {
        return starts_with(flag, "--cuda-path=");
      });
  if (!has_toolkit && (request.has_object || request.has_library))
    for (const std::string &option : toolkit_if_any(request, prefix))
      options.push_back(option);

  Arguments flags;
  for (const std::string &option : options)
    flags.insert(flags.end(), {"-Xlinker", option});
  for (const std::string &triple : host_device_triples(request))
    flags.insert(flags.end(),
                 {"-Xoffload-linker-" + triple,
                  "--ld-path=" + (prefix / "lib/apollo-device-ld").string()});
  return flags;
}

} // namespace apollo::cxx
