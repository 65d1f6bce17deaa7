#include "device/launch_data.hpp"

#include "device/device.hpp"
#include "device/host_memory.hpp"
#include "sections/extent.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>

namespace apollo::runtime {
namespace {

constexpr Wide address_limit = Wide{1} << 57U;
constexpr const char *no_extent = "the extent of an array cannot be found";

class LaunchEvaluation {
public:
  LaunchEvaluation(const Description &description, const Launch &launch)
      : description(description), launch(launch) {}

  LaunchData run() && {
    read_inputs();
    find_touches();
    for (const std::size_t array : description.unbounded_arrays)
      note_origin(array);
    check_inputs_stay_unchanged();
    return std::move(data);
  }

private:
  void read_inputs() {
    data.inputs.reserve(description.inputs.size());
    data.inputs.push_back(reinterpret_cast<std::uintptr_t>(launch.body));
    for (std::size_t i = 1; i < description.inputs.size(); ++i)
      data.inputs.push_back(read_input(description.inputs[i]));

    const ByteRange closure = ByteRange::at(
        launch.body, static_cast<std::size_t>(description.whole_closure_size));
    data.whole_closure.assign(to_pointer(closure.begin),
                              to_pointer(closure.end));
    prefer_device_copy(data.whole_closure.data(), closure);
    input_bytes.add(closure);
  }

  std::uint64_t read_input(const Input &input) {
    if (input.global != nullptr)
      return reinterpret_cast<std::uintptr_t>(input.global);
    const std::uintptr_t parent = data.inputs[input.parent];
    if (parent == 0)
      return 0;
    const ByteRange bytes = ByteRange::at(
        to_pointer(parent + static_cast<std::uintptr_t>(input.offset)),
        static_cast<std::size_t>(input.size));
    std::uint64_t value = 0;
    auto *into = reinterpret_cast<char *>(&value);
    if (input.address == detail::Address::valid)
      std::memcpy(into, to_pointer(bytes.begin), bytes.size());
    else if (!read_speculatively(into, bytes))
      data.obstacle = "a value that it may load cannot be read";
    // As in a map clause, it is the host's pointer that names an array.
    if (!input.is_pointer)
      prefer_device_copy(into, bytes);
    input_bytes.add(bytes);
    return value;
  }

  void prefer_device_copy(char *copy, ByteRange bytes) {
    auto found = note_mappings(bytes);
    // The default device is the one to run on if it has the data, so it is
    // last.
    std::partition(found.begin(), found.end(), [](const Mapping &other) {
      return other.device != omp_get_default_device();
    });
    for (const Mapping &mapping : found) {
      const Device device(mapping.device);
      const ByteRange part = intersect(bytes, mapping.bytes);
      device.download(copy + (part.begin - bytes.begin),
                      device.mapped_address(part.begin), part.size());
    }
  }

  void find_touches() {
    constexpr std::int64_t limit = std::int64_t{1}
                                   << detail::described_index_bits;
    const bool is_described = -limit < launch.begin &&
                              launch.begin < launch.end && launch.end < limit;
    Evaluator evaluator(description, data.inputs);
    for (const Access &access : description.accesses) {
      if (!is_described)
        lose_track_of(access.array);
      else if (const auto extent = find_extent(description, evaluator, access,
                                               {launch.begin, launch.end - 1}))
        add_touch(access, *extent);
    }
  }

  void add_touch(const Access &access, const Extent &extent) {
    const Wide origin = static_cast<std::int64_t>(data.inputs[access.array]);
    if (origin == 0 && !extent.is_exact)
      return; // An optional array: the data will keep the kernel away from it.
    if (extent.first <= -origin || extent.end >= address_limit - origin)
      return lose_track_of(access.array);

    const ByteRange bytes{static_cast<std::uintptr_t>(origin + extent.first),
                          static_cast<std::uintptr_t>(origin + extent.end)};
    const bool has_gaps = access.use == Use::fill && !extent.is_filled;
    data.touches.push_back({access.array, has_gaps ? Use::write : access.use,
                            bytes, extent.is_exact});
    note_mappings(bytes);
  }

  void lose_track_of(std::size_t array) {
    data.obstacle = no_extent;
    note_origin(array);
  }

  void note_origin(std::size_t array) {
    note_mappings(ByteRange::at(to_pointer(data.inputs[array]), 1));
  }

  std::vector<Mapping> note_mappings(ByteRange bytes) {
    auto found = mappings().find(bytes);
    for (const Mapping &mapping : found) {
      const auto same = [&](const Mapping &known) {
        return known.device == mapping.device && known.bytes == mapping.bytes;
      };
      if (std::none_of(data.mapped.begin(), data.mapped.end(), same))
        data.mapped.push_back(mapping);
    }
    return found;
  }

  void check_inputs_stay_unchanged() {
    for (const Touch &touch : data.touches)
      if (touch.use != Use::read && input_bytes.overlaps(touch.bytes))
        data.obstacle = "it may overwrite a value that all its iterations read";
  }

  const Description &description;
  const Launch &launch;
  LaunchData data;
  ByteRanges input_bytes;
};

} // namespace

LaunchData evaluate_launch(const Description &description,
                           const Launch &launch) {
  return LaunchEvaluation(description, launch).run();
}

} // namespace apollo::runtime
