// Short ways to write specifications and to look at what they mean.
#pragma once

#include "search/combinations.hpp"

#include <string>
#include <vector>

namespace apollo::tune {

using Texts = std::vector<std::string>;

/// `members` starts on line 2.
inline Specification specification_of(const std::string &members) {
  return parse_specification(
      "{\"format\": \"apollo-search-1\",\n" + members + "}", "s.json");
}

inline Texts describe_all(const Specification &specification,
                          SpaceLimits limits = {}) {
  const runtime::Space space = list_combinations(specification, limits);
  Texts texts;
  for (std::size_t i = 0; i < space.size(); ++i)
    texts.push_back(
        describe(values_at(specification.parameters, space.point(i))));
  return texts;
}

} // namespace apollo::tune

#define EXPECT_ERROR(statement, part)                                          \
  try {                                                                        \
    statement;                                                                 \
    ADD_FAILURE() << "no error with " << (part);                               \
  } catch (const std::exception &error) {                                      \
    EXPECT_PRED_FORMAT2(testing::IsSubstring, part, error.what());             \
  }
