// Bounds the accesses that have no closed form by the whole of their arrays.
#include "data/extents/extents.hpp"
#include "data/residency/residency.hpp"
#include "device/host_memory.hpp"
#include "footprint/extent.hpp"
#include "support/containers.hpp"

namespace apollo::runtime {
namespace {

std::optional<ByteRange> kept_on_device(std::uintptr_t origin) {
  const ByteRange first_byte{origin, origin + 1};
  if (const auto mapped = mappings().find(first_byte); !mapped.empty())
    return mapped.front().bytes;
  const auto held = residency().lock();
  const TrackedArray *array = residency().array_around(first_byte);
  return array != nullptr ? std::optional(array->bytes) : std::nullopt;
}

/// The pointer passes to the kernel as it is, so nothing rests on the extent.
std::optional<ByteRange> device_memory_at(std::uintptr_t origin) {
  for (const Mapping &mapping : mappings().find({origin, origin + 1}))
    if (mapping.is_device_memory)
      return mapping.bytes;
  return std::nullopt;
}

/// The global or the vector's storage, which no correct access can leave.
std::optional<ByteRange> whole_object_of(std::size_t array,
                                         const Description &description,
                                         const LaunchData &data) {
  const std::uintptr_t origin = data.inputs[array];
  if (const Input &input = description.inputs[array]; input.global != nullptr)
    return ByteRange::at(input.global, input.global_size);
  for (const Access &whole : description.containers) {
    if (whole.array != array)
      continue;
    Evaluator evaluator(description, data.inputs);
    const auto extent = find_extent(description, evaluator, whole, {0, 0});
    const ByteRange bytes{
        origin, origin + static_cast<std::size_t>(extent ? extent->end : 0)};
    // A vector that the loop never uses may have ended.
    if (bytes.begin <= bytes.end && mostly_exists(bytes))
      return bytes;
  }
  return std::nullopt;
}

/// False if `whole_of` does not know some array.
template <class WholeOf>
bool add_whole_arrays(const Description &description, const LaunchData &data,
                      IrregularExtents &result, WholeOf whole_of) {
  bool knows_all = true;
  for (const auto &[use, array] : description.unbounded) {
    const bool is_indirect = description.inputs[array].is_indirect;
    if (data.inputs[array] == 0 && !is_indirect)
      continue; // An optional array.
    const auto whole = is_indirect ? std::nullopt : whole_of(array);
    knows_all &= whole.has_value();
    if (whole && !whole->empty())
      result.accesses.push_back({array, use, *whole, /*is_exact=*/false});
  }
  return knows_all;
}

bool follows_loaded_pointers(const Description &description) {
  return any_of(description.inspector_loads, [&](std::size_t array) {
    return description.pointers_in(array) != SIZE_MAX;
  });
}

} // namespace

std::optional<IrregularExtents> guess_extents(const Description &description,
                                              const LaunchData &data) {
  IrregularExtents result;
  if (!description.inspector || follows_loaded_pointers(description) ||
      !add_whole_arrays(description, data, result, [&](std::size_t array) {
        return kept_on_device(data.inputs[array]);
      }))
    return std::nullopt;

  std::vector<AccessRange> all = data.accesses;
  append(all, result.accesses);
  for (const std::size_t array : description.inspector_loads) {
    if (array == 0)
      result.loaded.push_back(ByteRange::at(to_pointer(data.inputs[0]), 1));
    for (const AccessRange &load : all) {
      if (load.array != array || load.use != Use::read)
        continue;
      result.loaded.push_back(load.bytes);
      for (const AccessRange &store : all)
        if (store.use != Use::read && store.bytes.overlaps(load.bytes) &&
            description.misses_stores(store.array, array))
          return std::nullopt;
    }
  }
  if (stores_to(result.accesses, data.assumed))
    return std::nullopt;
  result.need_check = result.are_guessed = true;
  return result;
}

std::optional<IrregularExtents> known_extents(const Description &description,
                                              const LaunchData &data) {
  IrregularExtents result;
  if (follows_loaded_pointers(description) ||
      !add_whole_arrays(description, data, result, [&](std::size_t array) {
        const auto whole = whole_object_of(array, description, data);
        return whole ? whole : device_memory_at(data.inputs[array]);
      }))
    return std::nullopt;
  return result;
}

IrregularExtents rough_extents(const Description &description,
                               const LaunchData &data) {
  IrregularExtents result;
  add_whole_arrays(description, data, result, [&](std::size_t array) {
    const auto kept = kept_on_device(data.inputs[array]);
    return kept ? kept : whole_object_of(array, description, data);
  });
  return result;
}

} // namespace apollo::runtime
