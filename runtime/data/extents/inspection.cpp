// Serves a kernel's inspector with the current values of what it loads.
#include "data/extents/current_data.hpp"
#include "data/extents/extents.hpp"
#include "data/residency/residency.hpp"
#include "device/host_memory.hpp"
#include "support/containers.hpp"

#include <apollo/detail/inspector.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

namespace apollo::runtime {
namespace {

using detail::HostArrayExtent;
using detail::TracedPointer;

/// How much of the application's mapped data is fetched at a time.
constexpr std::uintptr_t chunk_size = std::uintptr_t{1} << 24U;

ByteRange bytes_of(detail::AddressRange range) {
  return {range.begin, range.end};
}

/// The part of `window` around `wanted` that stays clear of `other`.
ByteRange shrink_to_avoid(ByteRange window, ByteRange wanted, ByteRange other) {
  if (other.end <= wanted.begin)
    window.begin = std::max(window.begin, other.end);
  else
    window.end = std::min(window.end, other.begin);
  return window;
}

/// Whether the inspector may load a value that the kernel would have replaced.
/// That shows only at the end, and until then its subscripts may be invalid.
bool may_load_stale_values(const Description &description) {
  return !description.is_complete ||
         any_of(description.unbounded, [&](const auto &access) {
           return access.first != Use::read &&
                  description.misses_stores(access.second, SIZE_MAX);
         });
}

} // namespace

class Inspection {
public:
  Inspection(const Description &description, const Launch &launch,
             const LaunchData &data)
      : description(description), launch(launch), data(data),
        checks_addresses(may_load_stale_values(description)),
        of_inputs(data.inputs.size()) {
    for (std::size_t i = 0; i < of_inputs.size(); ++i) {
      of_inputs[i].origin = data.inputs[i];
      of_inputs[i].number = of_inputs[i].input = i;
    }
  }

  std::optional<IrregularExtents> run(const detail::Inspector &inspector) && {
    detail::HostProbe probe(*this, data.inputs.data(), of_inputs.data());
    inspector.run(launch.segment, probe);
    if (probe.has_given_up)
      return std::nullopt;

    for_each_extent([&](const HostArrayExtent &extent) { report(extent); });
    if (loads_early_stores())
      return std::nullopt;
    result.related.assign(related.begin(), related.end());
    return std::move(result);
  }

  bool open_window(HostArrayExtent &extent, ByteRange wanted) {
    if (extent.number == 0)
      return set_window(extent,
                        ByteRange::at(launch.body, data.whole_closure.size()),
                        data.whole_closure.data(), wanted);

    ByteRange window = residency().refresh_around(wanted);
    for (const AccessRange &access : data.accesses)
      if (access.use != Use::read && misses_stores(access.array, extent.input))
        window = shrink_to_avoid(window, wanted, access.bytes);
    if (!mappings().may_exist() || description.is_written_for_host)
      return set_host_window(extent, window, wanted);

    const ByteRange chunk{wanted.begin / chunk_size * chunk_size,
                          ((wanted.end / chunk_size) + 1) * chunk_size};
    window = intersect(window, chunk);
    for (const Mapping &mapping : mappings().find(window)) {
      if (!mapping.bytes.contains(wanted)) {
        window = shrink_to_avoid(window, wanted, mapping.bytes);
        continue;
      }
      window = intersect(window, mapping.bytes);
      return set_window(extent, window, fetch(window), wanted);
    }
    return set_host_window(extent, window, wanted);
  }

  TracedPointer follow(HostArrayExtent &holder, std::uintptr_t slot) {
    const ByteRange bytes{slot, slot + sizeof(void *)};
    holder.loaded.widen(slot, bytes.size());
    const std::size_t input = description.pointers_in(holder.input);
    HostArrayExtent *&known = by_slot[slot];
    if (known == nullptr) {
      std::uintptr_t origin = 0;
      read_current(&origin, bytes, Content::pointer,
                   !checks_addresses || !readable.find_around(bytes).empty()
                       ? detail::Address::valid
                       : detail::Address::unchecked,
                   description.is_written_for_host ? std::vector<Mapping>()
                                                   : mappings().find(bytes));
      known = &extent_of(origin, input);
      result.slots.push_back({slot, known->number});
      for (const Slot &other : data.slots)
        if (other.address == slot)
          related.emplace(other.array, known->number);
    }
    // Reached in two ways, one of them misses the stores of the other.
    if (known->input != input)
      known->input = any_input;
    return {known->origin, known};
  }

  void relate(const HostArrayExtent &one, const HostArrayExtent &other) {
    if (one.origin != 0 && other.origin != 0)
      related.emplace(one.number, other.number);
  }

private:
  static constexpr std::size_t any_input = SIZE_MAX;

  HostArrayExtent &extent_of(std::uintptr_t origin, std::size_t input) {
    HostArrayExtent *&known = by_origin[origin];
    if (known == nullptr) {
      known = &of_pointers.emplace_back();
      known->origin = origin;
      known->input = input;
      known->number = data.origins.size() + result.origins.size();
      result.origins.push_back(origin);
      result.inputs.push_back(input);
      mappings().look_for_cuda_memory(origin);
    }
    return *known;
  }

  static bool set_window(HostArrayExtent &extent, ByteRange window,
                         const char *copy, ByteRange wanted) {
    extent.window = {window.begin, window.end};
    extent.shift = reinterpret_cast<std::uintptr_t>(copy) - window.begin;
    return window.contains(wanted);
  }

  bool set_host_window(HostArrayExtent &extent, ByteRange window,
                       ByteRange wanted) {
    if (checks_addresses)
      window = intersect(window, readable.find_around(wanted));
    return set_window(extent, window, to_pointer(window.begin), wanted);
  }

  const char *fetch(ByteRange bytes) {
    std::vector<char> &copy = fetched[{bytes.begin, bytes.end}];
    if (copy.empty() && !bytes.empty()) {
      copy.resize(bytes.size());
      read_current(copy.data(), bytes, Content::numbers,
                   detail::Address::unchecked, mappings().find(bytes));
    }
    return copy.data();
  }

  template <class Visit> void for_each_extent(Visit visit) const {
    std::for_each(of_inputs.begin(), of_inputs.end(), visit);
    std::for_each(of_pointers.begin(), of_pointers.end(), visit);
  }

  void report(const HostArrayExtent &extent) {
    if (!bytes_of(extent.loaded).empty())
      result.loaded.push_back(bytes_of(extent.loaded));
    if (extent.number == 0)
      return;
    if (!bytes_of(extent.read).empty())
      result.accesses.push_back(
          {extent.number, Use::read, bytes_of(extent.read), true});
    if (!bytes_of(extent.written).empty())
      result.accesses.push_back(
          {extent.number, Use::write, bytes_of(extent.written), true});
  }

  bool misses_stores(std::size_t stored, std::size_t loaded) const {
    return stored == any_input ? !description.stored_early.empty()
                               : description.misses_stores(stored, loaded);
  }

  bool loads_early_stores() const {
    if (description.stored_early.empty())
      return false;
    std::map<std::size_t, std::vector<ByteRange>> stores;
    for (const AccessRange &access : data.accesses)
      if (access.use != Use::read)
        stores[access.array].push_back(access.bytes);
    for_each_extent([&](const HostArrayExtent &extent) {
      stores[extent.input].push_back(bytes_of(extent.written));
    });

    bool found = false;
    for (auto &entry : stores) {
      const ByteRanges stored(std::move(entry.second));
      for_each_extent([&](const HostArrayExtent &extent) {
        found |= misses_stores(entry.first, extent.input) &&
                 stored.overlaps(bytes_of(extent.loaded));
      });
    }
    return found;
  }

  const Description &description;
  const Launch &launch;
  const LaunchData &data;
  const bool checks_addresses;
  ReadablePages readable;
  std::vector<HostArrayExtent> of_inputs;
  std::deque<HostArrayExtent> of_pointers;
  std::unordered_map<std::uintptr_t, HostArrayExtent *> by_slot;
  std::unordered_map<std::uintptr_t, HostArrayExtent *> by_origin;
  std::set<std::pair<std::size_t, std::size_t>> related;
  std::map<std::pair<std::uintptr_t, std::uintptr_t>, std::vector<char>>
      fetched;
  IrregularExtents result;
};

std::optional<IrregularExtents> inspect(const Description &description,
                                        const Launch &launch,
                                        const LaunchData &data) {
  if (!description.inspector || data.obstacle != nullptr)
    return std::nullopt;
  return Inspection(description, launch, data).run(*description.inspector);
}

} // namespace apollo::runtime

namespace apollo::detail {

TracedPointer HostProbe::follow(TracedPointer slot) {
  return inspection.follow(static_cast<HostArrayExtent &>(*slot.extent),
                           slot.address);
}

void HostProbe::relate(TracedPointer one, TracedPointer other) {
  inspection.relate(static_cast<HostArrayExtent &>(*one.extent),
                    static_cast<HostArrayExtent &>(*other.extent));
}

bool HostProbe::open_window(HostArrayExtent &extent, std::uintptr_t address,
                            std::uint64_t size) {
  return inspection.open_window(extent, {address, address + size});
}

} // namespace apollo::detail
