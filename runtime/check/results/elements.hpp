// Walks over the numbers in a part of an array, and names them as the source
// does.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <apollo/detail/results.hpp>

#include <functional>
#include <string>

namespace apollo::runtime {

using detail::results::Member;
using detail::results::Pointee;
using ResultInfo = detail::results::Info;

struct TypedArray {
  /// Null if the kernel does not follow the pointer.
  const Pointee *pointee = nullptr;
  std::uintptr_t origin = 0;

  /// The start of the element that holds the address.
  std::uintptr_t element_at(std::uintptr_t address) const;
};

/// Visits the numbers that lie wholly in `bytes`, element by element.
void for_each_number(
    const ResultInfo &info, const TypedArray &array, ByteRange bytes,
    const std::function<void(const Member &, std::uintptr_t)> &visit);

/// What follows the array's name, such as `[7].corner[2].x`. Without a member,
/// only the subscript.
std::string path_to(const TypedArray &array, const Member *member,
                    std::uintptr_t address);

} // namespace apollo::runtime
