#include "run.hpp"

#include "picture.hpp"
#include "regrid.hpp"
#include "stopwatch.hpp"
#include "verify.hpp"

#include <cstdio>
#include <stdexcept>

namespace amr {
namespace {

void print_quartiles(const char *what, const Histogram &sizes) {
  std::printf("%-14s", what);
  for (int which = 0; which <= 4; ++which)
    std::printf(" %8zu", sizes.quartile(which));
  std::printf(" %10ld\n", sizes.total());
}

void print_summary(const Deck &deck, const Mesh &mesh, const Record &record,
                   const Verdict &verdict, const Histogram &launches) {
  std::printf("%s: %d steps to time %g\n", deck.name(), record.steps,
              mesh.time);
  std::printf("density error %.3e (%.3f cell widths), imbalance %.1e\n",
              verdict.density_error,
              verdict.density_error / deck.finest_width(), verdict.imbalance);
  std::printf("%-14s %8s %8s %8s %8s %8s %10s\n", "", "least", "25%", "median",
              "75%", "most", "count");
  print_quartiles("patch cells", record.patch_sizes);
  print_quartiles("launch size", launches);
}

void print_json(double seconds, const Record &record, const Verdict &verdict,
                const Histogram &launches) {
  std::printf(R"({"seconds": %.6f, "imbalance": %.3g, "checks": {)"
              R"("mass": %.17g, "energy": %.17g, "checksum": %.17g, )"
              R"("density_error": %.17g, "steps": %d, "cell_updates": %ld, )"
              R"("launches": %ld}})"
              "\n",
              seconds, verdict.imbalance, verdict.present.mass,
              verdict.present.energy, verdict.checksum, verdict.density_error,
              record.steps, record.cell_updates, launches.total());
}

void run(const Deck &deck, Ranks &ranks) {
  apollo::set_feature("problem_name", deck.name());
  apollo::set_feature("problem_size", deck.domain(0).size());

  Stopwatch watch;
  Mesh mesh = make_mesh(deck, ranks);
  const Record record = simulate(mesh, deck, [&] { watch.end_step(); });
  const double seconds = watch.seconds();

  const Verdict verdict = verify(mesh, record, deck);
  const Histogram launches(ranks.concatenate(launch_sizes.bins()));
  if (ranks.rank() == 0)
    print_summary(deck, mesh, record, verdict, launches);
  if (!deck.output.empty())
    write_picture(mesh, deck.output);
  if (ranks.rank() != 0)
    return;
  if (!verdict.fault.empty())
    throw std::runtime_error(verdict.fault);
  print_json(seconds, record, verdict, launches);
}

} // namespace

int run_command(int argc, char **argv, MakeRanks make_ranks) {
  if (argc < 2 || argv[1][0] == '-') {
    std::fputs("usage: apollo-amr DECK [key=value ...]\n", stderr);
    return 2;
  }
  try {
    const Deck deck = read_deck(argv[1], {argv + 2, argv + argc});
    run(deck, *make_ranks(deck));
    return 0;
  } catch (const std::exception &error) {
    std::fflush(stdout);
    std::fprintf(stderr, "apollo-amr: error: %s\n", error.what());
    return 1;
  }
}

} // namespace amr
