#include "footprint/extent.hpp"

#include <algorithm>
#include <set>

namespace apollo::runtime {
namespace {

std::set<std::size_t> inputs_in_terms(const Description &description) {
  std::set<std::size_t> named;
  for (const Access &access : description.accesses)
    for (const NodeId id : access.nodes)
      if (description.nodes[id].op == Op::input)
        named.insert(static_cast<std::size_t>(description.nodes[id].value));
  return named;
}

} // namespace

std::shared_ptr<const AllExtents>
find_all_extents(const Description &description,
                 const std::vector<std::uint64_t> &inputs, Interval indices) {
  auto last = std::atomic_load(&description.last_extents);
  if (last && last->indices == indices &&
      std::all_of(last->inputs.begin(), last->inputs.end(),
                  [&](auto one) { return inputs[one.first] == one.second; }))
    return last;

  auto found = std::make_shared<AllExtents>();
  found->indices = indices;
  if (last)
    found->inputs = last->inputs;
  else
    for (const std::size_t input : inputs_in_terms(description))
      found->inputs.emplace_back(input, 0);
  for (auto &[input, value] : found->inputs)
    value = inputs[input];

  Evaluator evaluator(description, inputs);
  found->by_access.reserve(description.accesses.size());
  for (const Access &access : description.accesses)
    found->by_access.push_back(
        find_extent(description, evaluator, access, indices));
  last = std::move(found);
  std::atomic_store(&description.last_extents, last);
  return last;
}

} // namespace apollo::runtime
