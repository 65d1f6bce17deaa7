#pragma once

#include <dlfcn.h>

#include <filesystem>

namespace apollo::runtime {

/// Of libapollo.so, beside which lie the libraries that it loads itself.
inline std::filesystem::path own_folder() {
  Dl_info own{};
  dladdr(reinterpret_cast<const void *>(&own_folder), &own);
  std::error_code error;
  return std::filesystem::canonical(own.dli_fname, error).parent_path();
}

} // namespace apollo::runtime
