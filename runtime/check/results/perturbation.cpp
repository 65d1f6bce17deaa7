// Changes the rounding mode and the last digits of a kernel's inputs. How far
// the results then move is how far another machine's rounding may move them.
// The mode alone would miss `a * b - c * d` with equal products, which a fused
// multiply-add leaves above zero.
#include "check/results/numbers.hpp"
#include "check/results/replay.hpp"
#include "support/scope_exit.hpp"

#include <algorithm>
#include <cfenv>
#include <random>

namespace apollo::runtime {
namespace {

constexpr int most_perturbed_ulps = 4;

bool is_plain_floats(const ResultInfo &info, const TypedArray &array) {
  return array.pointee != nullptr &&
         std::any_of(info.members.begin(), info.members.end(),
                     [&](const Member &member) {
                       return member.input == array.pointee->input &&
                              is_floating(member.number) &&
                              member.number.size == array.pointee->size;
                     });
}

} // namespace

void Replay::iterate_perturbed(int rounding, unsigned seed) {
  // A `double *` may stride over an array of structs, past integers and
  // pointers.
  std::vector<ByteRange> of_other_types;
  std::vector<ByteRange> stores;
  for (const TouchedArray &array : original.arrays) {
    if (!is_plain_floats(original.info, array))
      of_other_types.insert(of_other_types.end(), array.needed.begin(),
                            array.needed.end());
    stores.insert(stores.end(), array.written.begin(), array.written.end());
  }
  const ByteRanges not_floats(std::move(of_other_types));
  const ByteRanges written(std::move(stores));

  CopiedSections perturbed;
  CopiedSections only_read;
  for (const AccessRange &access : original.data.accesses) {
    if (access.use != Use::read || !access.is_exact ||
        copy.is_in_place(access.array))
      continue;
    ByteRanges bytes(access.bytes);
    if (is_plain_floats(original.info, original.arrays[access.array]))
      bytes = bytes - not_floats;
    const auto section = [&](ByteRange part) {
      return CopiedSection{access.array, part,
                           copy.address_of(access.array, part.begin)};
    };
    for (const ByteRange part : bytes)
      perturbed.push_back(section(part));
    for (const ByteRange part : bytes - written)
      only_read.push_back(section(part));
  }
  const Snapshot exact_values = snapshot_of(only_read);
  const ScopeExit undo([&, usual_rounding = std::fegetround()] {
    std::fesetround(usual_rounding);
    restore(only_read, exact_values);
  });

  std::minstd_rand random(seed);
  std::uniform_int_distribution units(-most_perturbed_ulps,
                                      most_perturbed_ulps);
  for (const CopiedSection &section : perturbed)
    for_each_number(
        original.info, original.arrays[section.array], section.bytes,
        [&](const Member &member, std::uintptr_t address) {
          perturb(member.number, copy.address_of(section.array, address),
                  units(random));
        });
  std::fesetround(rounding);
  iterate(0, original.launch.trips(), 1);
}

} // namespace apollo::runtime
