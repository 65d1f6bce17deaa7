#include "mpi/collectives/partial_results.hpp"

#include <algorithm>

namespace apollo::mpi::detail::collectives {

PartialResults::PartialResults(Schedule &schedule, Blocks &slots,
                               const Block &own, Order order)
    : schedule(schedule), slots(slots), own(own), order(order),
      grouping(schedule.ranks) {
  terms[schedule.rank] = {{schedule.rank, schedule.rank + 1}, std::nullopt};
}

Block PartialResults::value_of(const Term &term) const {
  return term.slot ? slots[*term.slot].part(0, own.count) : own;
}

std::size_t PartialResults::free_slot() {
  std::size_t slot = 0;
  while (std::any_of(terms.begin(), terms.end(),
                     [&](auto &entry) { return entry.second.slot == slot; }))
    ++slot;
  if (slot == slots.size())
    slots.push_back(schedule.reserve(own.count, *own.type));
  return slot;
}

PartialResults::Term PartialResults::combine(Term left, Term right) {
  const RankRange both{left.ranks.begin, right.ranks.end};
  // The right operand is overwritten.
  if (!right.slot && order != Order::by_rank) {
    std::swap(left, right);
  } else if (!right.slot) {
    right.slot = free_slot();
    schedule.copy(own, value_of(right));
  }
  schedule.combine(value_of(left), value_of(right));
  return {both, right.slot};
}

bool PartialResults::combine_a_pair() {
  for (auto &[first, left] : terms) {
    const auto right = terms.find(left.ranks.end);
    if (right != terms.end() &&
        grouping.is_term({first, right->second.ranks.end})) {
      left = combine(left, right->second);
      terms.erase(right);
      return true;
    }
  }
  return false;
}

void PartialResults::add(int peer, RankRange range) {
  while (range.begin != range.end) {
    const Term term{grouping.first_term(range), free_slot()};
    terms.emplace(range.begin, term);
    schedule.receive(value_of(term), peer);
    range.begin = term.ranks.end;
  }
  schedule.wait();
  while (combine_a_pair()) {
  }
}

Blocks PartialResults::values() const {
  Blocks blocks;
  blocks.reserve(terms.size());
  for (const auto &[first, term] : terms)
    blocks.push_back(value_of(term));
  return blocks;
}

} // namespace apollo::mpi::detail::collectives
