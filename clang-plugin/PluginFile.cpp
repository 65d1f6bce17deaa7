#include "PluginFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <dlfcn.h>

namespace apollo {

std::optional<std::string> pathOfLoadedPlugin() {
  Dl_info Loader{};
  if (dladdr(dlsym(RTLD_DEFAULT, "ApolloPluginHash"), &Loader) == 0)
    return std::nullopt;
  // A link is not followed, because it may be pointed at another plugin.
  llvm::SmallString<128> Path(Loader.dli_fname);
  if (llvm::sys::fs::make_absolute(Path))
    return std::nullopt;
  return Path.str().str();
}

std::string lineMarkersForPlugin() {
  const std::optional<std::string> Path = pathOfLoadedPlugin();
  if (!Path)
    return "";
  const auto Hash = llvm::sys::fs::md5_contents(*Path);
  std::string Markers;
  llvm::raw_string_ostream Out(Markers);
  // This form says that it is no system header, which a cache may ignore.
  Out << "# 1 \"";
  Out.write_escaped(*Path) << "\"\n";
  // Like <built-in>, a name in angle brackets is taken for no file.
  if (Hash)
    Out << "#line 1 \"<plugin " << Hash->digest() << ">\"\n";
  Out << "#line 1 \"<built-in>\"\n";
  return Markers;
}

} // namespace apollo
