#include "require.hpp"
#include "store/loaded_model.hpp"
#include "store/model.hpp"

#include <algorithm>

using namespace apollo::runtime;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  Model model;
  try {
    model = parse_model({data, size}, "input");
  } catch (const StoreError &error) {
    require(error.line > 0 && error.line <= size + 1, "an error has a line");
    require(is_storable(error.cause), "a message is printable");
    return 0;
  }
  const std::string json = model_json(model, "output");
  require(model_json(parse_model(json, "output"), "output") == json,
          "what is written reads back the same");

  const std::string source = model_source(model, "output");
  require(std::all_of(source.begin(), source.end(),
                      [](char byte) {
                        return byte == '\n' || (byte >= ' ' && byte <= '~');
                      }) &&
              source.find("??") == source.npos &&
              source.find("\\\n") == source.npos,
          "the source is ASCII, with no trigraph or continued line");

  const LoadedModel loaded = load_model(model);
  const FeatureView missing[most_tree_features];
  for (const KernelTree &kernel : model.kernels) {
    const Decider *tree = loaded.find(kernel.kernel, kernel.body_hash).tree;
    require(tree != nullptr && tree->decide(missing).count > 0,
            "each kernel gets a ranking");
  }
  return 0;
}
