#include "terminal/table.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace apollo::tune {
namespace {

TEST(Terminal, AlignsColumnsByCharacter) {
  std::ostringstream out;
  print_table(out, {{"name", Align::left}, {"share"}},
              {{"größer", percent(0.1234)}, {"x", "1"}, {"alone"}});
  EXPECT_EQ(out.str(), "  name    share\n"
                       "  größer  12.3%\n"
                       "  x           1\n"
                       "  alone\n");
}

TEST(Terminal, PassesNoControlCharacter) {
  EXPECT_EQ(printable("a\x1b[2J\n"), "a?[2J?");
  EXPECT_EQ(printable("\xc2\x9b|\xff|\xe2\x82"), "?"
                                                 "?|?|?"
                                                 "?");
}

} // namespace
} // namespace apollo::tune
