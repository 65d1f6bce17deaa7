#include "regrid.hpp"

#include "cluster.hpp"
#include "exchange.hpp"
#include "kernels/survey.hpp"

#include <stdexcept>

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

  /// Every rank then finds the same boxes as one rank would.
  void unite(Ranks &ranks) {
    if (ranks.count() == 1)
      return;
    ranks.unite(is_marked);
    marked.clear();
    for (int n = 0; n < blocks.size(); ++n)
      if (is_marked[n] != 0)
        marked.push_back(blocks.cell(n));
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
    marks.unite(mesh.ranks);
    for (const Box finer : boxes[l + 1])
      marks.mark((finer.coarsened().grown(1) & deck.domain(l)).coarsened());
    boxes[l] = marks.finer_boxes(deck);
  }
  return boxes;
}

/// Returns the patches that the level had.
Patches replace_patches(Mesh &mesh, int l, const Boxes &boxes) {
  Level &level = mesh.levels[l];
  Layout layout{level.domain,
                level.slab,
                boxes,
                {},
                l > 0 ? mesh.levels[l - 1].boxes() : Boxes()};
  for (const Box box : boxes)
    if (const Box part = box & level.slab; !part.empty())
      layout.own.push_back(part);
  level.all_boxes = boxes;
  level.seams = make_seams(layout, ghost_width);

  int id = 0;
  for (int k = 0; k < l; ++k)
    id += static_cast<int>(mesh.levels[k].patches.size());
  std::vector<Schedule> schedules = make_schedules(layout, ghost_width);
  Patches patches;
  patches.reserve(layout.own.size());
  for (std::size_t k = 0; k < layout.own.size(); ++k)
    patches.emplace_back(id++, layout.own[k], std::move(schedules[k]));
  return std::exchange(level.patches, std::move(patches));
}

/// Nearly equal slabs, in whole bands of `ghost_width` rows. So ghost cells
/// never reach past a neighbour, and no patch is thinner than they are.
Box slab_of_rank(Box domain, const Ranks &ranks) {
  const int bands = domain.height() / ghost_width;
  if (bands < ranks.count())
    throw std::runtime_error("the " + std::to_string(domain.height()) +
                             " rows suffice for " + std::to_string(bands) +
                             " ranks, not " + std::to_string(ranks.count()) +
                             "; raise cells");
  const auto first_row = [&](int rank) {
    return ghost_width * (bands * rank / ranks.count());
  };
  return domain.slab(Axis::y, first_row(ranks.rank()),
                     first_row(ranks.rank() + 1));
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
    Patches old = replace_patches(mesh, l, boxes[l]);
    for (Patch &patch : level.patches) {
      patch.announce();
      gather(mesh, l, find_sources({patch.box}, old_boxes, coarser), old,
             patch.state.view());
    }
    fill_ghosts(mesh, l);
  }
}

Mesh make_mesh(const Deck &deck, Ranks &ranks) {
  Mesh mesh{{deck.problem, {deck.gamma}, 2 * deck.finest_width()}, ranks, {}};
  for (int l = 0; l < deck.levels; ++l) {
    const Box slab = slab_of_rank(deck.domain(0), ranks).refined(1 << l);
    mesh.levels.push_back({deck.domain(l), slab, deck.cell_width(l)});
    if (ranks.count() > 1)
      mesh.levels[l].rim = std::make_unique<Rim>(slab, ranks);
  }

  Boxes base = chop(deck.domain(0).coarsened(deck.smallest_patch),
                    deck.largest_patch / deck.smallest_patch);
  for (Box &box : base)
    box = box.refined(deck.smallest_patch);
  replace_patches(mesh, 0, base);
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
