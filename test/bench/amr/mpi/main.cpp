#include "../run.hpp"
#include "plain_ranks.hpp"
#include "tuned_ranks.hpp"

namespace amr {
namespace {

std::unique_ptr<Ranks> make_ranks(const Deck &deck) {
  std::unique_ptr<Ranks> ranks;
  if (deck.is_exchange_tuned)
    ranks = std::make_unique<TunedRanks>();
  else
    ranks = std::make_unique<PlainRanks>();
  // Or the time of a run would include waiting for a rank that started late.
  MPI_Barrier(MPI_COMM_WORLD);
  return ranks;
}

} // namespace
} // namespace amr

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  // A rank that fails alone has left the others waiting for it.
  if (const int status = amr::run_command(argc, argv, amr::make_ranks))
    MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}
