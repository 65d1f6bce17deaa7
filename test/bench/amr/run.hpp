#pragma once

#include "deck.hpp"
#include "ranks.hpp"

#include <memory>

namespace amr {

using MakeRanks = std::unique_ptr<Ranks> (*)(const Deck &);

/// Runs the deck that the arguments name. Returns the exit status.
int run_command(int argc, char **argv, MakeRanks make_ranks);

} // namespace amr
