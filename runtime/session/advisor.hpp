// Asks the tree that APOLLO_MODEL has for one subject. Not thread-safe.
#pragma once

#include "session/features.hpp"
#include "session/tunable.hpp"
#include "store/loaded_model.hpp"
#include "tuning/size_tuner.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace apollo::runtime {

/// One leaf of a tree.
struct Advice {
  /// The alternatives that the subject has, the best first. May be empty.
  std::vector<Finding::Entry> ranking;
  bool reads_application = false;
};

struct ModelMatch {
  const Decider *tree = nullptr;
  bool is_general = false;
  /// The model cannot be loaded, or knows only an earlier body.
  bool is_faulty = false;
};

/// Loads the model at the first call. Each kind of fault gets one warning.
ModelMatch match_in_model(const Subject &subject);

class Advisor {
public:
  /// Keeps both references.
  Advisor(const Tunable &tunable, const Decider &tree);

  struct Answer {
    const Advice &advice;
    /// It may differ at the next run, with no change of feature_version().
    bool is_volatile;
  };
  Answer ask(const LaunchFeatures &run);

private:
  using Reader = std::function<FeatureReading(const LaunchFeatures &)>;

  /// Sets the value of a constant, or else returns how to read it.
  Reader bind(std::size_t column);
  Advice resolve(const Decision &decision) const;

  const Tunable &tunable;
  const Decider &tree;
  std::vector<std::pair<std::size_t, Reader>> readers; ///< With their columns.
  std::vector<FeatureView> values;
  std::uint64_t application_bits = 0;
  std::map<std::pair<const Choice *, std::uint64_t>, Advice> leaves;
};

} // namespace apollo::runtime
