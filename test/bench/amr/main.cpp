#include "run.hpp"

int main(int argc, char **argv) {
  return amr::run_command(argc, argv, [](const amr::Deck &) {
    return std::make_unique<amr::Ranks>();
  });
}
