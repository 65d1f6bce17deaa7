#include "store/model_library.hpp"

#include "store/files.hpp"

#include <filesystem>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace apollo::runtime {
namespace {

// Version 1 of the interface, as model_source.cpp writes it. Libraries outlive
// releases: a change to these, FeatureView, Choice or Decision is version 2.
struct CompiledTree {
  const char *kernel;
  const char *body_hash;
  const char *const *features;
  Decider::Function decide;
};
struct CompiledModel {
  const char *machine;
  const CompiledTree *trees;
};

/// Loads the very bytes that were checked. The file itself may be overwritten
/// in place while the application runs, which would pull its code away.
void *open_private_copy(std::string_view image) {
  Descriptor copy(::memfd_create("apollo-model", MFD_CLOEXEC));
  if (!copy || !is_within_size_limit(image.size()) ||
      ::write(copy.get(), image.data(), image.size()) !=
          static_cast<ssize_t>(image.size()))
    return nullptr;
  // A debugger would take /proc/self for its own.
  std::error_code error;
  const auto name = std::filesystem::canonical("/proc/self", error) / "fd" /
                    std::to_string(copy.get());
  void *library = error ? nullptr : ::dlopen(name.c_str(), RTLD_NOW);
  // dlopen knows libraries by name, so the number must not be used again.
  if (library != nullptr)
    copy.release();
  return library;
}

void *open_library(const std::string &path, std::string_view image) {
  if (void *library = open_private_copy(image))
    return library;
  // Not every system has /proc or runs code from memory. Without a slash,
  // dlopen would search the library path.
  const std::string name = starts_with(path, "/") ? path : "./" + path;
  if (void *library = ::dlopen(name.c_str(), RTLD_NOW))
    return library;
  throw StoreError(path, std::string("cannot load it: ") + ::dlerror());
}

} // namespace

LoadedModel load_model_library(const std::string &path,
                               std::string_view image) {
  check_model_image(path, image);
  const auto *compiled = static_cast<const CompiledModel *>(
      ::dlsym(open_library(path, image), model_symbol));
  if (compiled == nullptr)
    throw StoreError(path, "this library is not an Apollo model");

  LoadedModel model{compiled->machine, {}, {}};
  for (const auto *tree = compiled->trees; tree->decide != nullptr; ++tree) {
    std::vector<std::string> features;
    for (const char *const *name = tree->features; *name != nullptr; ++name)
      features.emplace_back(*name);
    if (features.size() > most_tree_features)
      throw StoreError(path, "more than " + std::to_string(most_tree_features) +
                                 " features in a tree");
    Decider decider(std::move(features), tree->decide);
    if (tree->kernel == nullptr)
      model.general = std::move(decider);
    else
      model.trees[tree->kernel].emplace(tree->body_hash, std::move(decider));
  }
  return model;
}

} // namespace apollo::runtime
