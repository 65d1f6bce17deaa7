#include "tuning/round_robin.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr double longest_turn = 500e-6;
/// Turns grow to this share of the runs so far, so rare sizes lose no sample.
constexpr double growth_of_turns = 1.0 / 256;
constexpr double longest_run_to_warm = 2e-3;

} // namespace

Step RoundRobin::next(std::uint64_t size, double longest_granted) {
  SizeClass &sizes = classes[detail::size_class(size)];
  if (sizes.waiting.empty()) {
    sizes.waiting = alternatives;
    std::shuffle(sizes.waiting.begin(), sizes.waiting.end(), random);
  }
  const std::uint32_t runs = sizes.shortest_seconds > longest_granted
                                 ? std::min(sizes.unmeasured, 1U)
                                 : sizes.unmeasured;
  sizes.unmeasured -= runs;
  sizes.runs_in_turn += runs;
  return {sizes.waiting.back(), runs};
}

std::uint64_t RoundRobin::record(std::uint64_t size, double seconds) {
  SizeClass &sizes = classes[detail::size_class(size)];
  const std::uint64_t runs = std::exchange(sizes.runs_in_turn, 0) + 1;
  seconds = std::max(seconds, 1e-9);
  sizes.shortest_seconds =
      sizes.runs == 0 ? seconds : std::min(sizes.shortest_seconds, seconds);
  sizes.runs += runs;
  if (!sizes.waiting.empty())
    sizes.waiting.pop_back();

  const bool needs_warming =
      alternatives.size() > 1 && sizes.shortest_seconds < longest_run_to_warm;
  const auto most = static_cast<std::uint32_t>(
      std::min(growth_of_turns * static_cast<double>(sizes.runs),
               longest_turn / sizes.shortest_seconds));
  sizes.unmeasured = std::uniform_int_distribution<std::uint32_t>(
      needs_warming ? 1 : 0, most + (needs_warming ? 2 : 0))(random);
  return runs;
}

void RoundRobin::pass(std::uint64_t size) {
  SizeClass &sizes = classes[detail::size_class(size)];
  sizes.runs_in_turn = sizes.unmeasured = 0;
  if (!sizes.waiting.empty())
    sizes.waiting.pop_back();
}

void RoundRobin::withdraw(std::size_t alternative) {
  const auto erase_from = [&](std::vector<std::size_t> &list) {
    list.erase(std::remove(list.begin(), list.end(), alternative), list.end());
  };
  erase_from(alternatives);
  for (auto &[index, sizes] : classes)
    erase_from(sizes.waiting);
}

} // namespace apollo::runtime
