// An argument or a variable's value, in which `{NAME}` stands for a parameter.
#pragma once

#include "search/parameter.hpp"

namespace apollo::tune {

class Word {
public:
  /// Rejects `source` for an unknown name, or a brace that is not doubled.
  Word(const runtime::JsonValue &source, const Parameters &parameters);

  /// Nothing if the word is just a parameter whose value is empty.
  std::optional<std::string> expand(const Parameters &parameters,
                                    const runtime::Point &point) const;
  const std::vector<std::size_t> &parameters_used() const { return indices; }
  const std::string &text() const { return written; }

private:
  std::string written;
  std::vector<std::size_t> indices;
  std::vector<std::string> between{""}; ///< Around them, so one more.
};

} // namespace apollo::tune
