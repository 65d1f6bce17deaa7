#include "data/staging/extent_check.hpp"

#include <apollo/detail/inspector.hpp>

#include <algorithm>
#include <cstring>

namespace apollo::runtime {
namespace {

using detail::ExtentCheck;
using detail::Reach;

std::vector<Reach> allowed_reaches(const LaunchData &data,
                                   const OpenExtents &extents,
                                   const Staging &staging) {
  std::vector<Reach> reaches(data.origins.size());
  for (std::size_t array = 0; array < reaches.size(); ++array)
    reaches[array].origin = staging.sections()[array].device_origin;
  for (const AccessRange &access : extents.accesses)
    (access.use == Use::read ? reaches[access.array].read
                             : reaches[access.array].written)
        .widen(staging.address_of(access.array, access.bytes.begin),
               access.bytes.size());
  std::sort(reaches.begin() + static_cast<std::ptrdiff_t>(data.list_array()) +
                1,
            reaches.end(),
            [](const Reach &a, const Reach &b) { return a.origin < b.origin; });
  return reaches;
}

} // namespace

bool extents_hold(const Device &device, const LaunchData &data,
                  const OpenExtents &extents, const Staging &staging,
                  const std::vector<char> &closure, const RunCheck &run) {
  std::vector<Reach> reaches = allowed_reaches(data, extents, staging);
  constexpr std::size_t inputs_at = sizeof(ExtentCheck);
  const std::size_t reaches_at =
      inputs_at + (data.inputs.size() * sizeof(std::uint64_t));
  const std::size_t closure_at = reaches_at + (reaches.size() * sizeof(Reach));
  std::vector<char> bytes(closure_at + closure.size());
  const DeviceBuffer buffer(device, {0, bytes.size()});

  reaches[0].origin = buffer.address_of(closure_at);
  reaches[0].read.widen(reaches[0].origin, closure.size());
  const auto reach_at = [&](std::size_t array) {
    return reinterpret_cast<Reach *>(
        to_pointer(buffer.address_of(reaches_at + (array * sizeof(Reach)))));
  };
  ExtentCheck check{0,
                    reinterpret_cast<std::uint64_t *>(
                        to_pointer(buffer.address_of(inputs_at))),
                    reach_at(0), reach_at(data.list_array() + 1),
                    reach_at(reaches.size())};
  std::memcpy(bytes.data(), &check, inputs_at);
  std::memcpy(&bytes[inputs_at], data.inputs.data(), reaches_at - inputs_at);
  std::memcpy(&bytes[reaches_at], reaches.data(), closure_at - reaches_at);
  std::copy(closure.begin(), closure.end(), bytes.data() + closure_at);

  const std::uintptr_t there = buffer.address_of(0);
  run(there, Copy::upload(there, bytes.data(), bytes.size()),
      Copy::download(&check.has_failed, there, sizeof(check.has_failed)));
  return check.has_failed == 0;
}

} // namespace apollo::runtime
