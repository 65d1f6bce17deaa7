#include "verify.hpp"

#include "exact.hpp"

namespace amr {
namespace {

double cell_mean(const Density &density, Index cell, double width) {
  const Box samples = Box{cell, cell + east + north}.refined(4);
  double sum = 0;
  for (int n = 0; n < samples.size(); ++n) {
    const Index at = samples.cell(n);
    sum += density((at.x + 0.5) * width / 4, (at.y + 0.5) * width / 4);
  }
  return sum / samples.size();
}

/// Plain host code, so that the judge does not depend on what it judges.
void compare(Box box, double width, ConservedView state, const Density &exact,
             double height, Verdict &verdict) {
  const double share = width * width / height;
  for (int n = 0; n < box.size(); ++n) {
    const Index cell = box.cell(n);
    const Conserved u = state[cell];
    verdict.density_error +=
        share * std::abs(u.mass - cell_mean(exact, cell, width));
    const double x = (cell.x + 0.5) * width, y = (cell.y + 0.5) * width;
    verdict.checksum += share * (1 + 2 * x + 3 * y * y) *
                        (u.mass + 2 * std::abs(u.momentum_x) +
                         3 * std::abs(u.momentum_y) + 4 * u.energy);
  }
}

std::string find_fault(const Verdict &verdict, const Deck &deck) {
  const double round_off = 1e-11;
  // Across a shock the error is of first order, whatever the scheme.
  const double error_in_cells = verdict.density_error / deck.finest_width();
  if (!std::isfinite(verdict.checksum))
    return "the state is not finite";
  if (verdict.imbalance > round_off)
    return "mass or energy was not conserved";
  if (error_in_cells > deck.tolerance)
    return "the density is off the known solution by " +
           std::to_string(error_in_cells) +
           " cell widths, and the tolerance is " +
           std::to_string(deck.tolerance);
  return {};
}

} // namespace

Verdict verify(Mesh &mesh, const Record &record, const Deck &deck) {
  Verdict verdict{};
  verdict.present = mesh.ranks.sum(totals(mesh));
  verdict.imbalance =
      std::max(std::abs(verdict.present.mass / record.supplied.mass - 1),
               std::abs(verdict.present.energy / record.supplied.energy - 1));

  const Density exact = exact_density(mesh.problem, mesh.time);
  for (int l = 0; l < mesh.depth(); ++l)
    for (Patch &patch : mesh.levels[l].patches)
      for (const Box box : mesh.uncovered(l, patch.box))
        compare(box, mesh.levels[l].cell_width, patch.state.host_view(), exact,
                deck.height, verdict);
  verdict.density_error = mesh.ranks.sum(verdict.density_error);
  verdict.checksum = mesh.ranks.sum(verdict.checksum);
  verdict.fault = find_fault(verdict, deck);
  return verdict;
}

} // namespace amr
