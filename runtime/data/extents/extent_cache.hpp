// Remembers what an inspector found, for as long as all that it read is
// Resident and unchanged. A mesh's connectivity is then inspected once.
#pragma once

#include "data/launch_data.hpp"
#include "data/residency/placement.hpp"
#include "support/deferred_signals.hpp"

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace apollo::runtime {

class ExtentCache {
public:
  using Key = std::vector<std::uint64_t>;
  /// The version of each loaded range, taken before the kernel runs.
  using Versions = std::vector<std::uint64_t>;

  static Key key_of(const Description &description, const Launch &launch,
                    const LaunchData &data, Side side);
  /// Nothing if the runtime would not see some of them change.
  static std::optional<Versions> versions_of(const IrregularExtents &extents);

  std::optional<IrregularExtents> find(const Key &key);
  void keep(const Key &key, IrregularExtents extents, Versions versions);

private:
  struct Entry {
    IrregularExtents extents;
    Versions versions;
  };

  UninterruptedMutex mutex;
  std::map<Key, Entry> entries;
};

} // namespace apollo::runtime
