#include "terminal/table.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace apollo::tune {
namespace {

TEST(Terminal, AlignsColumnsByCharacter) {
  Table table({{"name", Table::Align::left}, {"share"}});
  table.add_row({"größer", percent(0.1234)});
  table.add_row({"x", "1"});
  table.add_row({"alone"});
  std::ostringstream out;
  table.print(out);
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
