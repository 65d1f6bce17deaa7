#include "exchange.hpp"

#include "kernels/transfer.hpp"

namespace amr {
namespace {

void fill_boundaries(const Mesh &mesh, const Level &level, Patch &patch) {
  const Box ghosted = patch.box.grown(ghost_width);
  for (const Side side : all_sides) {
    const int edge = level.domain.edge(side);
    if (patch.box.edge(side) != edge)
      continue;
    // The domain's corners are left to the sides in y.
    const Box reach =
        side.axis == Axis::x
            ? level.domain
            : level.domain.slab(Axis::x, ghosted.lo.x, ghosted.hi.x);
    const Box ghosts = ghosted & reach.beyond(side, ghost_width);
    if (mesh.problem.is_open(side))
      fill_inflow(ghosts, mesh.problem, level.cell_width, mesh.time,
                  patch.state.view());
    else
      fill_wall(ghosts, side.axis, edge, patch.state.view());
  }
}

} // namespace

void gather(Mesh &mesh, int l, const Sources &sources, Patches &peers,
            Patch &patch) {
  for (const auto &[peer, box] : sources.copies)
    copy_cells(box, peers[peer].state.view(), patch.state.view());
  for (const auto &[coarse, box] : sources.prolongations)
    prolong_cells(box, mesh.levels[l - 1].patches[coarse].state.view(),
                  patch.state.view());
}

void fill_ghosts(Mesh &mesh, int l) {
  Level &level = mesh.levels[l];
  for (Patch &patch : level.patches) {
    patch.announce();
    gather(mesh, l, patch.schedule.ghosts, level.patches, patch);
    fill_boundaries(mesh, level, patch);
  }
}

void fill_ghosts(Mesh &mesh) {
  for (int l = 0; l < mesh.depth(); ++l)
    fill_ghosts(mesh, l);
}

void correct_fluxes(Mesh &mesh) {
  for (int l = mesh.depth() - 1; l > 0; --l) {
    Patches &coarser = mesh.levels[l - 1].patches;
    for (Patch &patch : mesh.levels[l].patches) {
      patch.announce();
      for (const Axis axis : {Axis::x, Axis::y})
        for (const auto &[k, faces] : component(patch.schedule.borders, axis))
          restrict_fluxes(faces, axis, component(patch.flux, axis).view(),
                          component(coarser[k].flux, axis).view());
    }
  }
}

void average_down(Mesh &mesh) {
  for (int l = mesh.depth() - 1; l > 0; --l) {
    Patches &coarser = mesh.levels[l - 1].patches;
    for (Patch &patch : mesh.levels[l].patches) {
      patch.announce();
      for (const auto &[k, box] : patch.schedule.covered)
        restrict_cells(box, patch.state.view(), coarser[k].state.view());
    }
  }
}

} // namespace amr
