#include "schedule.hpp"

namespace amr {
namespace {

void append_overlaps(Box region, const Boxes &boxes,
                     std::vector<Overlap> &overlaps) {
  for (std::size_t k = 0; k < boxes.size(); ++k)
    if (const Box shared = region & boxes[k]; !shared.empty())
      overlaps.push_back({static_cast<int>(k), shared});
}

/// A face between two coarse patches is in both, and both get its flux.
void append_border(Box box, Side side, const Boxes &level, const Boxes &coarser,
                   std::vector<Overlap> &overlaps) {
  Boxes coarse_faces;
  for (const Box coarse : coarser)
    coarse_faces.push_back(coarse.faces(side.axis));
  const int edge = box.edge(side);
  for (const Box exposed : subtract(box.beyond(side, 1), level))
    append_overlaps(exposed.slab(side.axis, edge, edge + 1).coarsened(),
                    coarse_faces, overlaps);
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

std::vector<Schedule> make_schedules(const Boxes &level, const Boxes &coarser,
                                     Box domain, int ghost_width) {
  std::vector<Schedule> schedules;
  for (const Box box : level) {
    Schedule &schedule = schedules.emplace_back();
    schedule.ghosts = find_sources(
        subtract(box.grown(ghost_width) & domain, {box}), level, coarser);
    append_overlaps(box.coarsened(), coarser, schedule.covered);
    for (const Side side : all_sides)
      append_border(box, side, level, coarser,
                    component(schedule.borders, side.axis));
  }
  return schedules;
}

} // namespace amr
