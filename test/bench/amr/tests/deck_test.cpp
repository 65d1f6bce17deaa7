#include "../deck.hpp"

#include <gtest/gtest.h>

#include <fstream>

namespace amr {
namespace {

const char *const good_deck = "# A comment\r\n"
                              "problem = noh\r\n"
                              "\n"
                              "\tgamma=1.5  # another\n"
                              "end_time = 2\n"
                              "tolerance = 7\n"
                              "cells = 32\n";

const std::string deck_path = "test.deck";

Deck parsed(const std::string &text,
            const std::vector<std::string> &overrides) {
  std::ofstream(deck_path) << text;
  return read_deck(deck_path, overrides);
}

template <class Read> std::string complaint_of(Read read) {
  try {
    read();
  } catch (const std::runtime_error &error) {
    return error.what();
  }
  return "accepted";
}

TEST(Deck, ArgumentsOverrideTheFile) {
  const Deck deck = parsed(good_deck, {"cells=64", "height=0.5"});
  EXPECT_EQ(deck.problem, ProblemKind::noh);
  EXPECT_EQ(deck.gamma, 1.5);
  EXPECT_EQ(deck.domain(1).width(), 128);
  EXPECT_EQ(deck.domain(1).height(), 64);
}

TEST(Deck, MistakesGetTheirLineAndCause) {
  const std::pair<const char *, std::string> cases[] = {
      {"levels 3", "expected key = value"},
      {"level = 3", "unknown key 'level'"},
      {"levels = 2.5", "levels must be a whole number from 1 to 8, not '2.5'"},
      {"levels = 9", "levels must be a whole number from 1 to 8, not '9'"},
      {"cfl = nan", "cfl must be a number from 0.01 to 1, not 'nan'"},
      {"cfl =", "cfl must be a number from 0.01 to 1, not ''"},
      {"exchange = fast", "exchange must be tuned or plain, not 'fast'"},
      {"cells = 64", "cells was already set at " + deck_path + ":7"},
      {"smallest_patch = 5", "smallest_patch must be even"},
      {"smallest_patch = 64", "cells must be a multiple of smallest_patch, 64"},
      {"largest_patch = 4",
       "largest_patch must be a multiple of smallest_patch, 8"},
      {"height = 0.001",
       "cells * height must be a multiple of smallest_patch, 8"}};
  for (const auto &mistake : cases)
    EXPECT_EQ(complaint_of(
                  [&] { parsed(good_deck + std::string(mistake.first), {}); }),
              deck_path + ":8: " + mistake.second);
}

TEST(Deck, OtherMistakesGetTheirPlace) {
  EXPECT_EQ(
      complaint_of([] { parsed(good_deck, {"problem=sud"}); }),
      "argument 'problem=sud': problem must be sod, sedov or noh, not 'sud'");
  EXPECT_EQ(complaint_of([] { parsed(good_deck, {"cells=4096"}); }),
            "argument 'cells=4096': the finest level must be at most 8192 "
            "cells wide");
  EXPECT_EQ(complaint_of([] { parsed("problem = sod", {}); }),
            deck_path + ": gamma is not set");
  EXPECT_EQ(complaint_of([] { read_deck("absent.deck", {}); }),
            "absent.deck: No such file or directory");
  EXPECT_EQ(complaint_of([] { read_deck(".", {}); }), ".: Is a directory");
}

} // namespace
} // namespace amr
