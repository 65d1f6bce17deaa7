#include "check/results/private_totals.hpp"

#include <apollo/detail/image.hpp>

#include <algorithm>
#include <cstring>

namespace apollo::runtime {

using detail::results::Reducer;

PrivateTotals::PrivateTotals(const TouchedData &original,
                             const DataCopy &copy) {
  for (const Reducer &reducer : original.info.reducers) {
    const std::uintptr_t origin = original.arrays[reducer.holder].origin;
    if (origin == 0)
      continue;
    if (copy.is_in_place(reducer.holder))
      throw CannotCheck("it reaches a reducer through a global; capture the "
                        "reducer itself");
    char *holder = copy.address_of(reducer.holder, origin);
    const auto is_same = [&](const Total &known) {
      return known.holder + known.reducer.offset == holder + reducer.offset;
    };
    if (reducer.partials != nullptr &&
        detail::load_at<std::uintptr_t>(holder, reducer.offset) != 0)
      throw CannotCheck("its reducer belongs to the kernel around it");
    if (std::none_of(totals.begin(), totals.end(), is_same))
      add(reducer, holder);
  }
}

void PrivateTotals::add(const Reducer &reducer, char *holder) {
  const detail::results::TotalType &type = reducer.type;
  const std::size_t offset = initial.size();
  totals.push_back({reducer, holder, offset});
  initial.resize(offset + type.size);
  // Any other may count its starting value twice, which need not be Apollo's
  // identity.
  if (reducer.partials == nullptr && !type.is_sum)
    std::memcpy(&initial[offset], holder + reducer.total_offset, type.size);

  const std::string name = "the reducer '" + std::string(reducer.name) + "'";
  const auto role = type.is_sum ? Part::Role::sum : Part::Role::extreme;
  parts.push_back({name, role, type.value, offset});
  if (type.second.size == 0)
    return;
  const std::size_t second = offset + type.second_offset;
  if (type.is_sum)
    parts.push_back(
        {"the imaginary part of " + name, role, type.second, second});
  // Of equal values, a held reducer may take any location.
  else if (reducer.partials != nullptr)
    parts.push_back(
        {"the location of " + name, Part::Role::location, type.second, second});
}

void PrivateTotals::reset() {
  for (Total &total : totals) {
    const Reducer &reducer = total.reducer;
    char *handle = total.holder + reducer.offset;
    if (reducer.partials != nullptr) {
      void *fresh = reducer.partials->make();
      total.partials = {fresh, reducer.partials->release};
      // It follows the pointer to a local total: see detail::Reduction.
      std::memcpy(handle + sizeof(void *), static_cast<const void *>(&fresh),
                  sizeof(fresh));
    } else {
      // With no parent, it is the one that its copies merge into.
      std::memset(handle, 0, sizeof(void *));
      std::memcpy(total.holder + reducer.total_offset, &initial[total.offset],
                  reducer.type.size);
    }
  }
}

void PrivateTotals::read(Snapshot &into) const {
  into.resize(initial.size());
  for (const Total &total : totals) {
    const Reducer &reducer = total.reducer;
    if (reducer.partials != nullptr)
      reducer.partials->read(total.partials.get(), &into[total.offset]);
    else
      std::memcpy(&into[total.offset], total.holder + reducer.total_offset,
                  reducer.type.size);
  }
}

} // namespace apollo::runtime
