#include "linking.hpp"

#include "gpus.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace apollo::cxx {
namespace {

using llvm::StringRef;

std::set<std::string> host_device_triples(const Request &request) {
  std::set<std::string> triples{APOLLO_HOST_TRIPLE};
  for (const std::string &targets : request.clang_targets)
    for (const StringRef target : llvm::split(targets, ','))
      if (target.starts_with(APOLLO_HOST_PROCESSOR))
        triples.emplace(target);
  return triples;
}

} // namespace

Arguments translate_for_wrapper(StringRef argument) {
  // It would take all later archives whole, LLVM's runtime for every GPU too.
  if (argument == "--pop-state" || argument == "-pop-state")
    return {"--no-whole-archive", argument.str()};
  // It hands the other forms to a Clang that does not know them.
  if (argument == "--rpath")
    return {"-rpath"};
  if (argument.consume_front("-rpath=") || argument.consume_front("--rpath="))
    return {"-rpath", argument.str()};
  // It takes these for -L.
  if (argument == "--library")
    return {"-l"};
  if (argument.consume_front("--library="))
    return {"-l" + argument.str()};
  return {argument.str()};
}

/// Objects and archives may have code for any device, whatever the link's own.
Arguments wrapper_flags(const Request &request, const Arguments &offloading) {
  // It rejects a library in the folders that only the linker searches.
  Arguments options{"-L=/usr/local/lib/" APOLLO_MULTIARCH,
                    "-L=/usr/local/lib64", "-L=/usr/local/lib"};
  // LLVM's runtime for GPUs links only when it is optimised.
  if (request.is_unoptimised)
    options.emplace_back("--opt-level=O2");
  // Or --gc-sections would take the table of kernels.
  if (request.links_with_lld)
    append(options, {"-z", "nostart-stop-gc"});
  const bool has_toolkit = llvm::any_of(offloading, [](StringRef flag) {
    return flag.starts_with("--cuda-path=");
  });
  if (!has_toolkit && (request.has_object || request.has_library))
    append(options, cuda_path_if_any(request));

  Arguments flags;
  for (const std::string &option : options)
    append(flags, {"-Xlinker", option});
  for (const std::string &triple : host_device_triples(request))
    append(flags,
           {"-Xoffload-linker-" + triple,
            "--ld-path=" + (request.prefix / "lib/apollo-device-ld").string()});
  return flags;
}

} // namespace apollo::cxx
