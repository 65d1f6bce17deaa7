#include "check/results/elements.hpp"

#include <cstdlib>
#include <cstring>
#include <vector>

namespace apollo::runtime {
namespace {

/// A `[count:stride]` in a member's path.
struct Repetition {
  const char *opening;
  const char *after;
  std::size_t count;
  std::size_t stride;
};

std::vector<Repetition> repetitions_in(const char *path) {
  std::vector<Repetition> found;
  while (const char *opening = std::strchr(path, '[')) {
    char *rest = nullptr;
    const std::size_t count = std::strtoull(opening + 1, &rest, 10);
    const std::size_t stride = std::strtoull(rest + 1, &rest, 10);
    path = rest + 1;
    found.push_back({opening, path, count, stride});
  }
  return found;
}

struct MemberWalk {
  template <class Visit>
  void from(std::uintptr_t address, std::size_t depth, ByteRange bytes,
            const Visit &visit) const {
    if (depth == repetitions.size()) {
      if (bytes.contains({address, address + member.number.size}))
        visit(member, address);
      return;
    }
    const Repetition &one = repetitions[depth];
    for (std::size_t k =
             address < bytes.begin ? (bytes.begin - address) / one.stride : 0;
         k < one.count && address + (k * one.stride) < bytes.end; ++k)
      from(address + (k * one.stride), depth + 1, bytes, visit);
  }

  const Member &member;
  std::vector<Repetition> repetitions;
};

} // namespace

std::uintptr_t TypedArray::element_at(std::uintptr_t address) const {
  const auto size = static_cast<std::intptr_t>(pointee->size);
  const auto within = static_cast<std::intptr_t>(address - origin) % size;
  return address - (within < 0 ? within + size : within);
}

void for_each_number(
    const ResultInfo &info, const TypedArray &array, ByteRange bytes,
    const std::function<void(const Member &, std::uintptr_t)> &visit) {
  std::vector<MemberWalk> walks;
  for (const Member &member : info.members)
    if (array.pointee != nullptr && member.input == array.pointee->input)
      walks.push_back({member, repetitions_in(member.path)});
  if (walks.empty())
    return;
  for (auto element = array.element_at(bytes.begin); element < bytes.end;
       element += array.pointee->size)
    for (const MemberWalk &walk : walks)
      walk.from(element + walk.member.offset, 0, bytes, visit);
}

std::string path_to(const TypedArray &array, const Member *member,
                    std::uintptr_t address) {
  const std::uintptr_t element = array.element_at(address);
  const auto index = static_cast<std::intptr_t>(element - array.origin) /
                     static_cast<std::intptr_t>(array.pointee->size);
  std::string text;
  if (index != 0 || !array.pointee->is_single)
    text = "[" + std::to_string(index) + "]";
  if (member == nullptr)
    return text;

  std::size_t within = address - element - member->offset;
  const char *rest = member->path;
  for (const Repetition &one : repetitions_in(member->path)) {
    text.append(rest, one.opening);
    text += "[" + std::to_string(within / one.stride) + "]";
    within %= one.stride;
    rest = one.after;
  }
  return text + rest;
}

} // namespace apollo::runtime
