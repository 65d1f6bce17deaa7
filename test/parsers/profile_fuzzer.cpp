#include "require.hpp"
#include "store/error.hpp"
#include "store/profile_file.hpp"
#include "store/text.hpp"

using namespace apollo::runtime;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  Profile profile;
  try {
    profile = parse_profile({data, size}, "input");
  } catch (const StoreError &error) {
    require(is_storable(error.cause), "a message is printable");
    return 0;
  }
  for (const LoopProfile &loop : profile.loops)
    require(is_storable(loop.title(20)), "a title keeps whole characters");
  const std::string json = profile_json(profile, "output");
  require(profile_json(parse_profile(json, "output"), "output") == json,
          "what is written reads back the same");
  return 0;
}
