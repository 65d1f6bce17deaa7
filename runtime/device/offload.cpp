#include "device/offload.hpp"

#include "device/block.hpp"
#include "support/messages.hpp"

#include <omp.h>

#include <algorithm>
#include <list>
#include <string>
#include <thread>

namespace apollo::runtime {
namespace {

/// The default device, unless the application put the data elsewhere.
int choose_device(const std::vector<Mapping> &mapped) {
  const auto holds_everything = [&](int device) {
    return std::all_of(mapped.begin(), mapped.end(), [&](const Mapping &one) {
      return std::any_of(
          mapped.begin(), mapped.end(), [&](const Mapping &copy) {
            return copy.device == device && copy.bytes.overlaps(one.bytes);
          });
    });
  };
  if (holds_everything(omp_get_default_device()))
    return omp_get_default_device();
  for (const Mapping &mapping : mapped)
    if (holds_everything(mapping.device))
      return mapping.device;
  throw OffloadFailure("its data is mapped to different devices");
}

/// One range for each set of arrays that overlap. Arrays that only touch stay
/// apart, so that each can lie in a mapping of its own.
std::vector<ByteRange> merge_overlapping(std::vector<ByteRange> arrays) {
  std::sort(arrays.begin(), arrays.end(),
            [](ByteRange a, ByteRange b) { return a.begin < b.begin; });
  std::vector<ByteRange> merged;
  for (const ByteRange array : arrays) {
    if (!merged.empty() && merged.back().overlaps(array))
      merged.back() = hull(merged.back(), array);
    else if (!array.empty())
      merged.push_back(array);
  }
  return merged;
}

class Staging {
public:
  Staging(const Device &device, const LaunchData &data) {
    std::vector<ByteRange> arrays(data.inputs.size());
    for (const Touch &touch : data.touches)
      arrays[touch.array] = hull(arrays[touch.array], touch.bytes);
    std::vector<ByteRange> mapped;
    for (const Mapping &mapping : data.mapped)
      if (mapping.device == device.number())
        mapped.push_back(mapping.bytes);

    for (const ByteRange range : merge_overlapping(arrays))
      blocks.emplace_back(device, range, data.touches, mapped);
    for (std::size_t i = 0; i < arrays.size(); ++i)
      sections.push_back(section_of(data.inputs[i], arrays[i]));
  }

  const detail::Section *by_input() const { return sections.data(); }

  void copy_back() const {
    for (const Block &block : blocks)
      block.copy_back();
  }

private:
  detail::Section section_of(std::uintptr_t origin, ByteRange bytes) const {
    for (const Block &block : blocks)
      if (!bytes.empty() && block.contains(bytes))
        return {to_pointer(block.clause_address(origin)),
                static_cast<std::int64_t>(bytes.begin - origin),
                static_cast<std::int64_t>(bytes.size()),
                block.device_address(origin)};
    return {to_pointer(origin), 0, 0, origin};
  }

  std::list<Block> blocks;
  std::vector<detail::Section> sections;
};

/// LLVM's host device runs teams on the caller's own libomp, which aborts if
/// that thread is inside a parallel region.
void run_outside_parallel_regions(OffloadVariant variant,
                                  const detail::DeviceLaunch &launch) {
  if (omp_get_level() == 0)
    variant(launch);
  else
    std::thread(variant, launch).join();
}

} // namespace

void offload(OffloadVariant variant, const Launch &launch,
             const LaunchData &data) {
  const Device device(choose_device(data.mapped));
  if (data.obstacle != nullptr)
    throw OffloadFailure(data.obstacle);

  const auto lock = device.lock();
  std::optional<Staging> staging;
  try {
    staging.emplace(device, data);
  } catch (const std::bad_alloc &) {
    throw OffloadFailure("the host has no memory to stage its data");
  }

  std::atomic<bool> has_no_image{false};
  run_outside_parallel_regions(
      variant,
      {device.number(), launch.begin, launch.end, data.whole_closure.data(),
       data.inputs.data(), staging->by_input(),
       reinterpret_cast<std::uintptr_t>(&has_no_image)});
  if (has_no_image)
    throw NoDevice("its file was compiled without an offload target");

  try {
    staging->copy_back();
  } catch (const std::exception &error) {
    fail(std::string("the results of a kernel are lost: ") + error.what());
  }
}

} // namespace apollo::runtime
