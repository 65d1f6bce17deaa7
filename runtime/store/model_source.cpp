// Writes a model as C++. Whatever came from a user appears only as a string
// literal, in comments too, or as an identifier made of its letters and digits.
#include "store/fingerprint.hpp"
#include "store/loaded_model.hpp"
#include "store/sample_table.hpp"
#include "support/index_of.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

// These structures are version 1 of the interface; see model_library.cpp.
constexpr const char *source_preamble =
    R"(// A model for APOLLO_MODEL, written by apollo-tune. To compile it:
//   c++ -O1 -shared -fPIC NAME.cpp -o NAME.so

#if __FINITE_MATH_ONLY__
#error "a missing feature is NaN, so compile this without -ffast-math"
#endif
#ifdef __clang__
#pragma clang fp exceptions(maytrap)
#endif

using Count = __UINT64_TYPE__;

struct Feature {
  double number;    // NaN if missing
  const char *text; // null if missing
};
struct Choice {
  const char *variant;
  double cost; // relative to the best
};
struct Decision {
  const Choice *ranking;
  Count count;
  Count consulted; // a bit for each feature that was tested on the way
};
struct Tree {
  const char *kernel; // null for the general tree
  const char *body_hash;
  const char *const *features; // ends with null
  Decision (*decide)(const Feature *);
};
struct Model {
  const char *machine;
  const Tree *trees; // ends with one that cannot decide
};

namespace {

[[maybe_unused]] bool is_missing(Feature feature) {
  return __builtin_isnan(feature.number) && !feature.text;
}

// Unlike <=, this is quiet about NaN where the application traps on it.
[[maybe_unused]] bool at_most(Feature feature, double number) {
  return __builtin_islessequal(feature.number, number);
}

[[maybe_unused]] bool equals(Feature feature, const char *text) {
  return feature.text && __builtin_strcmp(feature.text, text) == 0;
}
)";

/// Printable ASCII, with no trigraph.
std::string string_literal(std::string_view text) {
  std::string result = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte == '"' || byte == '\\' || byte == '?')
      result += {'\\', character};
    else if (byte >= ' ' && byte <= '~')
      result += character;
    else
      result += {'\\', static_cast<char>('0' + (byte / 64)),
                 static_cast<char>('0' + (byte / 8 % 8)),
                 static_cast<char>('0' + (byte % 8))};
  }
  return result + '"';
}

std::string double_literal(double number) {
  const std::string text = number_text(number);
  return text.find_first_of(".e") == text.npos ? text + ".0" : text;
}

/// The prefix of a column's name keeps it from being a keyword or a macro.
std::string identifier_for(std::string_view feature) {
  const bool is_column = is_text_column(feature) || is_number_feature(feature);
  std::string name = is_column ? "" : "feature_";
  for (const char letter : feature.substr(0, 60)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
        (letter >= '0' && letter <= '9'))
      name += letter;
    else if (name.back() != '_')
      name += '_';
  }
  return name;
}

/// Writes `NAME_features` and the function `NAME`.
struct FunctionWriter {
  void write(const Tree &tree, const std::string &name) {
    features = tree.features();
    out += "const char *const " + name + "_features[] = {";
    for (const std::string &feature : features)
      out += string_literal(feature) + ", ";
    out += "nullptr};\nDecision " + name + "(const Feature *" +
           (features.empty() ? "" : "features") + ") {\n";
    for (const std::string &feature : features) {
      const std::string index = std::to_string(identifiers.size());
      std::string identifier = identifier_for(feature);
      while (std::count(identifiers.begin(), identifiers.end(), identifier) > 0)
        identifier += index;
      out.append("  const Feature ").append(identifier);
      out += " = features[" + index + "];\n";
      identifiers.push_back(identifier);
    }
    write_node(tree, "  ", 0);
    out += "}\n";
  }

  void write_node(const Tree &node, const std::string &indent,
                  std::uint64_t consulted) {
    if (node.is_leaf())
      return write_leaf(node, indent, consulted);
    const std::size_t feature = index_of(features, node.feature);
    const std::string &name = identifiers[feature];
    out += indent + "if (";
    if (node.missing_is_yes)
      out += "is_missing(" + name + ") || ";
    out += node.text
               ? "equals(" + name + ", " + string_literal(*node.text)
               : "at_most(" + name + ", " + double_literal(node.threshold);
    out += ")) {\n";
    write_node(node.yes(), indent + "  ", consulted | feature_bit(feature));
    out += indent + "} else {\n";
    write_node(node.no(), indent + "  ", consulted | feature_bit(feature));
    out += indent + "}\n";
  }

  void write_leaf(const Tree &node, const std::string &indent,
                  std::uint64_t consulted) {
    out += indent + "static const Choice ranking[] = {\n";
    for (const auto &[variant, cost] : node.ranking)
      out += indent + "    {" + string_literal(variant) + ", " +
             double_literal(cost) + "},\n";
    out += indent + "};\n" + indent + "return {ranking, " +
           std::to_string(node.ranking.size()) + ", 0x" +
           hex_digits(consulted, 1) + "};\n";
  }

  std::string &out;
  std::vector<std::string> features{};
  std::vector<std::string> identifiers{};
};

} // namespace

std::string model_source(const Model &model, const std::string &file) {
  const Model stored = parse_model(model_json(model, file), file);
  std::string out = source_preamble;
  std::string table;
  const auto add_tree = [&](const Tree &tree, const std::string &name,
                            const std::string &ids) {
    FunctionWriter{out}.write(tree, name);
    table += "    {" + ids + ", " + name + "_features, " + name + "},\n";
  };
  for (std::size_t index = 0; index < stored.kernels.size(); ++index) {
    const KernelTree &kernel = stored.kernels[index];
    out += "\n// The kernel " + string_literal(kernel.kernel) + " at " +
           string_literal(kernel.location) + ", in " +
           string_literal(kernel.func) + ".\n";
    add_tree(kernel.tree, "kernel_" + std::to_string(index),
             string_literal(kernel.kernel) + ", " +
                 string_literal(kernel.body_hash));
  }
  if (stored.general) {
    out += "\n// Any kernel that has no tree of its own.\n";
    add_tree(*stored.general, "general", "nullptr, nullptr");
  }
  return out + "\nconst Tree trees[] = {\n" + table +
         "    {},\n};\n\n} // namespace\n\n"
         "extern \"C\" __attribute__((visibility(\"default\")))\n"
         "const Model apollo_model_1 = {" +
         string_literal(stored.machine) + ", trees};\n";
}

} // namespace apollo::runtime
