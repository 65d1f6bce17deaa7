// Families of simulated cost surfaces, and noisy measurements of them.
#pragma once

#include "tuning/search/search.hpp"

#include <cstdint>
#include <random>
#include <vector>

namespace apollo::runtime {

/// The standard's distributions differ between libraries.
class Dice {
public:
  explicit Dice(unsigned seed) : engine(seed) {}
  double between(double low, double high) {
    return low + ((high - low) * static_cast<double>(engine()) / 0x1p32);
  }
  std::size_t below(std::size_t count) { return engine() % count; }
  bool chance(double probability) { return between(0, 1) < probability; }
  double normal();

private:
  std::mt19937 engine;
};

enum class Family : std::uint8_t {
  bowl,       ///< Ordered attributes, each with its best value anywhere.
  unordered,  ///< Each value of each attribute has its own penalty.
  irrelevant, ///< Both kinds, and about half of the attributes do nothing.
  cliffs,     ///< Costs fall up to a threshold and jump there.
  valley,     ///< A bowl in which pairs of attributes interact.
  shifting,   ///< An unordered attribute moves the best values of two others.
  switches,   ///< 13 attributes of two values, with interacting pairs.
  holes,      ///< A constraint, random holes, and alternatives that fail.
  failing,    ///< One unordered value and an end of one range always fail.
  needle      ///< One alternative is twice as fast as all others.
};

/// At least 5,000 alternatives.
struct Surface {
  const Space &space;
  std::vector<double> costs; ///< Infinite for one that fails.
};
Surface make_surface(Family family, unsigned seed);

struct Disturbance {
  double deviation = 0;    ///< Of the logarithm of a cost.
  double outlier_rate = 0; ///< The share that take 2 to 10 times as long.
  double cold_factor = 1;  ///< For the first run after a switch.
};

struct Outcome {
  std::vector<std::size_t> asked;
  double regret; ///< The winner's true cost over the best, less 1.
};
Outcome run_search(Search &search, const std::vector<double> &costs,
                   Disturbance disturbance = {}, unsigned seed = 0);

/// Every combination of the attributes' values.
std::vector<Point> all_points(const std::vector<Attribute> &attributes);

} // namespace apollo::runtime
