#include "schedule.hpp"

namespace amr {
namespace {

void append_overlaps(Box region, const Boxes &boxes,
                     std::vector<Overlap> &overlaps) {
  for (std::size_t k = 0; k < boxes.size(); ++k)
    if (const Box shared = region & boxes[k]; !shared.empty())
      overlaps.push_back({static_cast<int>(k), shared});
}

/// The coarse faces along a side of a box at which its level ends.
Boxes exposed_faces(Box box, Side side, const Boxes &level) {
  const int edge = box.edge(side);
  Boxes faces = subtract(box.beyond(side, 1), level);
  for (Box &exposed : faces)
    exposed = exposed.slab(side.axis, edge, edge + 1).coarsened();
  return faces;
}

/// A face between two coarse patches is in both, and both get its flux.
void append_border(Box box, Side side, const Boxes &level, const Boxes &coarser,
                   std::vector<Overlap> &overlaps) {
  Boxes coarse_faces;
  for (const Box coarse : coarser)
    coarse_faces.push_back(coarse.faces(side.axis));
  for (const Box faces : exposed_faces(box, side, level))
    append_overlaps(faces, coarse_faces, overlaps);
}

} // namespace

Sources find_sources(const Boxes &regions, const Boxes &level,
                     const Boxes &coarser) {
  Sources sources;
  for (const Box region : regions) {
    append_overlaps(region, level, sources.copies);
    for (const Box rest : subtract(region, level))
      append_overlaps(rest.coarsened(), coarser, sources.prolongations);
  }
  return sources;
}

std::vector<Schedule> make_schedules(const Layout &layout, int ghost_width) {
  std::vector<Schedule> schedules;
  for (const Box box : layout.own) {
    Schedule &schedule = schedules.emplace_back();
    schedule.ghosts =
        find_sources(subtract(box.grown(ghost_width) & layout.slab, {box}),
                     layout.own, layout.coarser);
    append_overlaps(box.coarsened(), layout.coarser, schedule.covered);
    for (const Side side : all_sides)
      append_border(box, side, layout.all, layout.coarser,
                    component(schedule.borders, side.axis));
  }
  return schedules;
}

std::vector<Seam> make_seams(const Layout &layout, int ghost_width) {
  std::vector<Seam> seams;
  for (const Side side : all_sides) {
    if (layout.slab.edge(side) == layout.domain.edge(side))
      continue;
    Seam &seam = seams.emplace_back(Seam{side, {}, {}, {}});
    const Box theirs = layout.slab.beyond(side, ghost_width);
    Boxes wanted;
    for (const Box box : layout.all) {
      const Box part = box & theirs;
      if (part.empty())
        continue;
      wanted.push_back(part.grown(ghost_width) & layout.slab);
      append_border(part, {side.axis, !side.is_upper}, layout.all,
                    layout.coarser, seam.incoming_faces);
    }
    seam.outgoing_cells = find_sources(wanted, layout.own, layout.coarser);

    for (std::size_t k = 0; k < layout.own.size(); ++k)
      if (layout.own[k].edge(side) == layout.slab.edge(side))
        for (const Box faces : exposed_faces(layout.own[k], side, layout.all))
          seam.outgoing_faces.push_back({static_cast<int>(k), faces});
  }
  return seams;
}

} // namespace amr
