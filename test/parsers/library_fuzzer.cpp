#include "require.hpp"
#include "store/model_library.hpp"
#include "store/text.hpp"

using namespace apollo::runtime;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  try {
    check_model_image("input", {data, size});
  } catch (const StoreError &error) {
    require(is_storable(error.cause), "a message is printable");
  }
  return 0;
}
