#include "require.hpp"
#include "search/combinations.hpp"
#include "search/invocation.hpp"

using namespace apollo::runtime;
using namespace apollo::tune;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  try {
    const Specification specification =
        parse_specification({data, size}, "input");
    const Space space = list_combinations(specification, {100, 1000});
    const Invocation last =
        make_invocation(specification, space.point(space.size() - 1));
    require(shell_line(last).find('\0') == std::string::npos,
            "no argument is cut short by a zero byte");
    CostReader reader(specification.cost.pattern);
    reader.feed({data, size});
    reader.finish("input");
  } catch (const StoreError &error) {
    require(error.line > 0 && error.line <= size + 1, "an error has a line");
    require(is_storable(error.cause), "a message is printable");
  }
  return 0;
}
