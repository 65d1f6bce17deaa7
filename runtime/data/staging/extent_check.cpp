#include "data/staging/extent_check.hpp"

#include <apollo/detail/inspector.hpp>

#include <algorithm>
#include <cstring>

namespace apollo::runtime {
namespace {

using detail::ArrayExtent;
using detail::ExtentCheck;

std::vector<ArrayExtent> allowed_extents(const LaunchData &data,
                                         const IrregularExtents &extents,
                                         const Staging &staging) {
  std::vector<ArrayExtent> allowed(data.origins.size());
  for (std::size_t array = 0; array < allowed.size(); ++array)
    allowed[array].origin = staging.sections()[array].device_origin;
  for (const AccessRange &access : extents.accesses)
    (access.use == Use::read ? allowed[access.array].read
                             : allowed[access.array].written)
        .widen(staging.address_of(access.array, access.bytes.begin),
               access.bytes.size());
  std::sort(allowed.begin() + static_cast<std::ptrdiff_t>(data.list_array()) +
                1,
            allowed.end(), [](const ArrayExtent &a, const ArrayExtent &b) {
              return a.origin < b.origin;
            });
  return allowed;
}

} // namespace

bool extents_hold(const Device &device, const LaunchData &data,
                  const IrregularExtents &extents, const Staging &staging,
                  const std::vector<char> &closure, const RunCheck &run) {
  std::vector<ArrayExtent> allowed = allowed_extents(data, extents, staging);
  constexpr std::size_t inputs_at = sizeof(ExtentCheck);
  const std::size_t allowed_at =
      inputs_at + (data.inputs.size() * sizeof(std::uint64_t));
  const std::size_t closure_at =
      allowed_at + (allowed.size() * sizeof(ArrayExtent));
  std::vector<char> bytes(closure_at + closure.size());
  const DeviceBuffer buffer(device, {0, bytes.size()});

  allowed[0].origin = buffer.address_of(closure_at);
  allowed[0].read.widen(allowed[0].origin, closure.size());
  const auto extent_at = [&](std::size_t array) {
    return reinterpret_cast<ArrayExtent *>(to_pointer(
        buffer.address_of(allowed_at + (array * sizeof(ArrayExtent)))));
  };
  ExtentCheck check{0,
                    reinterpret_cast<std::uint64_t *>(
                        to_pointer(buffer.address_of(inputs_at))),
                    extent_at(0), extent_at(data.list_array() + 1),
                    extent_at(allowed.size())};
  std::memcpy(bytes.data(), &check, inputs_at);
  std::memcpy(&bytes[inputs_at], data.inputs.data(), allowed_at - inputs_at);
  std::memcpy(&bytes[allowed_at], allowed.data(), closure_at - allowed_at);
  std::copy(closure.begin(), closure.end(), bytes.data() + closure_at);

  const std::uintptr_t there = buffer.address_of(0);
  run(there, Copy::upload(there, bytes.data(), bytes.size()),
      Copy::download(&check.has_failed, there, sizeof(check.has_failed)));
  return check.has_failed == 0;
}

} // namespace apollo::runtime
