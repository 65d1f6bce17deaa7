#include "simulation.hpp"

#include "exchange.hpp"
#include "regrid.hpp"

#include <stdexcept>

namespace amr {
namespace {

template <class Work> void for_each_patch(Mesh &mesh, Work work) {
  for (Level &level : mesh.levels) {
    for (Patch &patch : level.patches) {
      patch.announce();
      work(patch, level.cell_width);
    }
  }
}

/// Finds the primitive states, and from them the longest stable step.
double begin_step(Mesh &mesh) {
  const IdealGas gas = mesh.problem.gas;
  double longest = HUGE_VAL;
  for_each_patch(mesh, [&](Patch &patch, double width) {
    find_primitives(patch.box.grown(ghost_width), gas, patch.state.view(),
                    patch.primitive.view());
    longest = std::min(longest, width / fastest_signal(patch.box, gas,
                                                       patch.primitive.view()));
  });
  return mesh.ranks.least(longest);
}

void finish_step(Mesh &mesh, double dt) {
  const IdealGas gas = mesh.problem.gas;
  for_each_patch(mesh, [&](Patch &patch, double width) {
    const Box beside_faces = patch.box.grown(1);
    const Profile profile{patch.primitive.view(), patch.slope_x.view(),
                          patch.slope_y.view()};
    find_strong_shocks(beside_faces, profile.centre, patch.in_shock.view());
    find_slopes(beside_faces, profile);
    predict(beside_faces, gas, dt / width, profile);
    find_fluxes(patch.box, gas, profile, patch.in_shock.view(),
                patch.flux.x.view(), patch.flux.y.view());
  });
  correct_fluxes(mesh);
  for_each_patch(mesh, [&](Patch &patch, double width) {
    apply_fluxes(patch.box, dt / width, patch.flux.x.view(),
                 patch.flux.y.view(), patch.state.view());
  });
  average_down(mesh);
}

/// The rate at which gas entered in the last step. Walls are left out, so that
/// one that leaks breaks the balance.
Totals inflow_rate(Mesh &mesh) {
  Level &base = mesh.levels[0];
  Totals rate;
  for (Patch &patch : base.patches) {
    for (const Side side : all_sides) {
      if (!mesh.problem.is_open(side) ||
          patch.box.edge(side) != base.domain.edge(side))
        continue;
      patch.announce();
      rate.add(side.is_upper ? -base.cell_width : base.cell_width,
               add_up(patch.box.faces_on(side),
                      component(patch.flux, side.axis).view()));
    }
  }
  return rate;
}

void count_step(const Mesh &mesh, Record &record) {
  ++record.steps;
  for (const Level &level : mesh.levels) {
    for (const Patch &patch : level.patches) {
      record.cell_updates += patch.box.size();
      record.patch_sizes.add(patch.box.size());
    }
  }
}

/// Ever more seldom, as there is ever less to learn.
bool is_time_to_share(int step) {
  return step >= 8 && (step & (step - 1)) == 0;
}

Record sum_over(Ranks &ranks, const Record &own) {
  return {own.steps, ranks.sum(own.cell_updates),
          Histogram(ranks.concatenate(own.patch_sizes.bins())),
          ranks.sum(own.supplied)};
}

} // namespace

Totals totals(Mesh &mesh) {
  Totals sum;
  for (int l = 0; l < mesh.depth(); ++l) {
    Level &level = mesh.levels[l];
    for (Patch &patch : level.patches) {
      patch.announce();
      for (const Box box : mesh.uncovered(l, patch.box))
        sum.add(level.cell_width * level.cell_width,
                add_up(box, patch.state.view()));
    }
  }
  return sum;
}

Record simulate(Mesh &mesh, const Deck &deck,
                const std::function<void()> &after_step) {
  Record record;
  record.supplied = totals(mesh);
  while (mesh.time < deck.end_time && record.steps < deck.max_steps) {
    apollo::set_feature("timestep", record.steps);
    fill_ghosts(mesh);
    if (record.steps > 0 && record.steps % deck.regrid_interval == 0)
      regrid(mesh, deck);

    const double stable = deck.cfl * begin_step(mesh);
    if (!std::isfinite(stable) || stable < 1e-12 * deck.end_time)
      throw std::runtime_error("the flow has no stable time step after " +
                               std::to_string(record.steps) + " steps");
    const double next = std::min(mesh.time + stable, deck.end_time);
    finish_step(mesh, next - mesh.time);
    record.supplied.add(next - mesh.time, inflow_rate(mesh));
    mesh.time = next;
    count_step(mesh, record);
    if (is_time_to_share(record.steps))
      mesh.ranks.share_tuning();
    after_step();
  }
  return sum_over(mesh.ranks, record);
}

} // namespace amr
