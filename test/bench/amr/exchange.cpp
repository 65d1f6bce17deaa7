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

/// The owner of a cell works out its value, even where the level has no patch.
void send_rim_cells(Mesh &mesh, int l) {
  Level &level = mesh.levels[l];
  for (const Seam &seam : level.seams)
    gather(mesh, l, seam.outgoing_cells, level.patches,
           level.rim->cells(seam.side));
  level.rim->exchange();
}

void take_rim_cells(Level &level, Patch &patch) {
  for (const Seam &seam : level.seams)
    if (const Box ghosts = patch.box.grown(ghost_width) &
                           level.slab.beyond(seam.side, ghost_width);
        !ghosts.empty())
      copy_cells(ghosts, level.rim->cells(seam.side), patch.state.view());
}

void correct_fluxes_across_seams(Level &fine, Level &coarse) {
  Rim &rim = *coarse.rim;
  for (const Seam &seam : fine.seams)
    for (const auto &[k, faces] : seam.outgoing_faces)
      restrict_fluxes(faces, Axis::y, fine.patches[k].flux.y.view(),
                      rim.outgoing_faces(seam.side));
  rim.exchange();
  for (const Seam &seam : fine.seams)
    for (const auto &[k, faces] : seam.incoming_faces)
      copy_cells(faces, rim.incoming_faces(seam.side),
                 coarse.patches[k].flux.y.view());
}

} // namespace

void gather(Mesh &mesh, int l, const Sources &sources, Patches &peers,
            ConservedView to) {
  for (const auto &[peer, box] : sources.copies)
    copy_cells(box, peers[peer].state.view(), to);
  for (const auto &[coarse, box] : sources.prolongations)
    prolong_cells(box, mesh.levels[l - 1].patches[coarse].state.view(), to);
}

void fill_ghosts(Mesh &mesh, int l) {
  Level &level = mesh.levels[l];
  if (level.rim)
    send_rim_cells(mesh, l);
  for (Patch &patch : level.patches) {
    patch.announce();
    gather(mesh, l, patch.schedule.ghosts, level.patches, patch.state.view());
    take_rim_cells(level, patch);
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
    if (mesh.levels[l].rim)
      correct_fluxes_across_seams(mesh.levels[l], mesh.levels[l - 1]);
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
