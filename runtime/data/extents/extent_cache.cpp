#include "data/extents/extent_cache.hpp"

#include "data/residency/residency.hpp"

namespace apollo::runtime {
namespace {

/// An adaptive mesh has one for each patch, and drops patches all the time.
constexpr std::size_t most_entries = 4096;

} // namespace

ExtentCache::Key ExtentCache::key_of(const Description &description,
                                     const Launch &launch,
                                     const LaunchData &data, Side side) {
  const detail::Segment &segment = launch.segment;
  Key key{static_cast<std::uint64_t>(side), data.origins[data.list_array()]};
  for (const std::int64_t part :
       {segment.begin, segment.end, segment.first, segment.stride})
    key.push_back(static_cast<std::uint64_t>(part));
  // A new list may lie where an old one did.
  if (segment.list != nullptr)
    key.push_back(
        residency().version_of(launch.list_bytes()).value_or(new_version()));
  for (const std::size_t input : description.inspector_needs)
    key.push_back(data.inputs[input]);
  // These decide whether the inspector can be trusted.
  for (const AccessRange &access : data.accesses)
    if (access.use != Use::read &&
        description.misses_stores(access.array, SIZE_MAX))
      key.insert(key.end(), {access.bytes.begin, access.bytes.end});
  return key;
}

std::optional<ExtentCache::Versions>
ExtentCache::versions_of(const IrregularExtents &extents) {
  Versions versions;
  for (const ByteRange bytes : extents.loaded) {
    const auto version = residency().version_of(bytes);
    // The application changes its own mappings unseen.
    if (!version || !mappings().find(bytes).empty())
      return std::nullopt;
    versions.push_back(*version);
  }
  return versions;
}

std::optional<IrregularExtents> ExtentCache::find(const Key &key) {
  std::unique_lock lock(mutex);
  const auto found = entries.find(key);
  if (found == entries.end())
    return std::nullopt;
  Entry entry = found->second;
  lock.unlock();
  if (versions_of(entry.extents) != entry.versions)
    return std::nullopt;
  return std::move(entry.extents);
}

void ExtentCache::keep(const Key &key, IrregularExtents extents,
                       Versions versions) {
  extents.need_check = false;
  const std::lock_guard lock(mutex);
  if (entries.size() == most_entries)
    entries.clear();
  entries.insert_or_assign(key, Entry{std::move(extents), std::move(versions)});
}

} // namespace apollo::runtime
