// Makes up samples, and asks trees.
#pragma once

#include "store/loaded_model.hpp"
#include "store/model.hpp"
#include "train/dataset.hpp"
#include "train/kernel_tree.hpp"

#include <cmath>
#include <map>
#include <random>
#include <set>
#include <string>
#include <variant>

namespace apollo::tune {

using runtime::Features;

class Recording {
public:
  Recording() {
    start_run();
    use_kernel("k");
  }

  void start_run(const std::string &machine = "machine") {
    next.run = table.add_run({machine, "record", "file"});
    next.elapsed_ns = 0;
  }

  void use_kernel(const std::string &id,
                  decltype(runtime::Subject::instructions) instructions = {},
                  const std::string &body = "b") {
    next.subject =
        table.add_subject({id, body, id, "f", "omp", std::move(instructions)});
  }

  void add(const std::string &variant, std::uint64_t size, double nanoseconds,
           const Features &features = {}, std::uint64_t launches = 1) {
    next.variant = table.intern(variant);
    next.num_indices = size;
    next.nanoseconds = std::llround(nanoseconds);
    next.launches = launches;
    next.elapsed_ns += next.nanoseconds + next.run + 1;
    table.append(next);
    for (const auto &[name, value] : features)
      table.set(name, runtime::view_of(value));
  }

  /// Enough equal samples of each variant to leave no uncertainty.
  void add_exact(std::uint64_t size, const std::map<std::string, double> &times,
                 const Features &features = {}, std::uint64_t launches = 1) {
    for (int round = 0; round < 40; ++round)
      for (const auto &[variant, nanoseconds] : times)
        add(variant, size, nanoseconds, features, launches);
  }

  Dataset dataset() const { return make_dataset(table); }

  runtime::Tree tree() const {
    const Dataset data = dataset();
    const Kernel &kernel = data.kernels.front();
    return fit_kernel(data.table, kernel, kernel.timings).tree;
  }

  SampleTable table;

private:
  runtime::Sample next;
};

/// The same on every standard library, which the distributions are not.
class Dice {
public:
  explicit Dice(unsigned seed = 1) : engine(seed) {}

  double uniform() { return static_cast<double>(engine()) / 0x1p32; }
  double whole_below(double limit) { return std::floor(limit * uniform()); }
  std::uint64_t size() {
    return std::llround(std::pow(10, 3 + (3 * uniform())));
  }
  /// A spread of 5%, and three launches in a hundred up to 100 times slower.
  double noise() {
    const double spread = 1 + (0.1 * (uniform() + uniform() + uniform() - 1.5));
    return uniform() < 0.03 ? spread * std::pow(100, uniform()) : spread;
  }

private:
  std::mt19937 engine;
};

inline std::vector<runtime::RankedVariant>
ranking_for(const runtime::Tree &tree, double size, Features features = {}) {
  features["num_indices"] = size;
  const runtime::Decider decider(tree);
  std::vector<runtime::FeatureView> values;
  for (const std::string &name : decider.features()) {
    const auto found = features.find(name);
    values.push_back(found != features.end() ? runtime::view_of(found->second)
                                             : runtime::FeatureView());
  }
  std::vector<runtime::RankedVariant> ranking;
  for (const runtime::Choice &choice : decider.decide(values.data()))
    ranking.push_back({choice.variant, choice.cost});
  return ranking;
}

inline std::string choice_for(const runtime::Tree &tree, double size,
                              const Features &features = {}) {
  return ranking_for(tree, size, features).front().variant;
}

using Names = std::set<std::string>;

inline Names features_of(const runtime::Tree &tree) {
  const std::vector<std::string> names = tree.features();
  return {names.begin(), names.end()};
}

} // namespace apollo::tune
