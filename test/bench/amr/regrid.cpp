#include "regrid.hpp"

#include "cluster.hpp"
#include "exchange.hpp"
#include "kernels/survey.hpp"

namespace amr {
namespace {

/// The parts of a level that need refining, in blocks that become patches of
/// the smallest size. Clustering blocks keeps every patch a multiple of that.
class Marks {
public:
  Marks(Box domain, const Deck &deck)
      : domain(domain), block(deck.smallest_patch / 2),
        blocks(domain.coarsened(block)), is_marked(blocks.size()) {}

  void mark(Box cells) {
    const Box box = (cells & domain).coarsened(block);
    for (int y = box.lo.y; y < box.hi.y; ++y)
      for (int x = box.lo.x; x < box.hi.x; ++x)
        if (!std::exchange(is_marked[blocks.offset({x, y})], 1))
          marked.push_back({x, y});
  }

  Boxes finer_boxes(const Deck &deck) const {
    Boxes boxes;
    for (const Box group : cluster(marked, deck.efficiency))
      for (const Box box :
           chop(group, deck.largest_patch / deck.smallest_patch))
        boxes.push_back(box.refined(deck.smallest_patch));
    return boxes;
  }

private:
  Box domain;
  int block;
  Box blocks;
  std::vector<char> is_marked;
  std::vector<Index> marked;
};

void mark_gradients(Level &level, const Deck &deck, Marks &marks) {
  for (Patch &patch : level.patches) {
    patch.announce();
    tag_gradients(patch.box, deck.tag_threshold, patch.state.view(),
                  patch.tags.view());
  }
  for (Patch &patch : level.patches) {
    const FlagView tags = patch.tags.host_view();
    for (int y = patch.box.lo.y; y < patch.box.hi.y; ++y)
      for (int x = patch.box.lo.x; x < patch.box.hi.x; ++x)
        if (tags[{x, y}])
          marks.mark(Box{{x, y}, {x + 1, y + 1}}.grown(deck.tag_buffer));
  }
}

/// Works from the finest level down, so that each can be made to hold the next.
std::vector<Boxes> choose_boxes(Mesh &mesh, const Deck &deck) {
  std::vector<Boxes> boxes(mesh.depth() + 1);
  for (int l = mesh.depth() - 1; l > 0; --l) {
    Level &coarser = mesh.levels[l - 1];
    Marks marks(coarser.domain, deck);
    mark_gradients(coarser, deck, marks);
    for (const Box finer : boxes[l + 1])
      marks.mark((finer.coarsened().grown(1) & deck.domain(l)).coarsened());
    boxes[l] = marks.finer_boxes(deck);
  }
  return boxes;
}

Patches make_patches(const Mesh &mesh, int l, const Boxes &boxes) {
  int id = 0;
  for (int k = 0; k < l; ++k)
    id += static_cast<int>(mesh.levels[k].patches.size());
  std::vector<Schedule> schedules =
      make_schedules(boxes, l > 0 ? mesh.levels[l - 1].boxes() : Boxes(),
                     mesh.levels[l].domain, ghost_width);
  Patches patches;
  patches.reserve(boxes.size());
  for (std::size_t k = 0; k < boxes.size(); ++k)
    patches.emplace_back(id++, boxes[k], std::move(schedules[k]));
  return patches;
}

void initialise(Mesh &mesh) {
  for (Level &level : mesh.levels) {
    for (Patch &patch : level.patches) {
      patch.announce();
      initialise_cells(patch.box, mesh.problem, level.cell_width,
                       patch.state.view());
    }
  }
  average_down(mesh);
}

} // namespace

void regrid(Mesh &mesh, const Deck &deck) {
  const std::vector<Boxes> boxes = choose_boxes(mesh, deck);
  for (int l = 1; l < mesh.depth(); ++l) {
    Level &level = mesh.levels[l];
    const Boxes old_boxes = level.boxes(), coarser = mesh.levels[l - 1].boxes();
    Patches old = std::exchange(level.patches, make_patches(mesh, l, boxes[l]));
    for (Patch &patch : level.patches) {
      patch.announce();
      gather(mesh, l, find_sources({patch.box}, old_boxes, coarser), old,
             patch);
    }
    fill_ghosts(mesh, l);
  }
}

Mesh make_mesh(const Deck &deck) {
  Mesh mesh{{deck.problem, {deck.gamma}, 2 * deck.finest_width()}, {}};
  for (int l = 0; l < deck.levels; ++l)
    mesh.levels.push_back({deck.domain(l), deck.cell_width(l), {}});

  Boxes base = chop(deck.domain(0).coarsened(deck.smallest_patch),
                    deck.largest_patch / deck.smallest_patch);
  for (Box &box : base)
    box = box.refined(deck.smallest_patch);
  mesh.levels[0].patches = make_patches(mesh, 0, base);
  initialise(mesh);

  // Each regrid can add one level.
  for (int l = 1; l < deck.levels; ++l) {
    fill_ghosts(mesh);
    regrid(mesh, deck);
    initialise(mesh);
  }
  return mesh;
}

} // namespace amr
