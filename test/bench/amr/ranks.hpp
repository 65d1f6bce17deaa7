// All that the ranks of a run do together. This class itself is one process on
// its own, and mpi/ has the others.
#pragma once

#include <apollo/resident.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace amr {

class Ranks {
public:
  virtual ~Ranks() = default;

  virtual int rank() const { return 0; }
  virtual int count() const { return 1; }

  virtual double least(double own) { return own; }
  /// Sets each flag that any rank has set.
  virtual void unite(std::vector<char> & /*flags*/) {}

  /// The items of all ranks, in their order. For the end of a run.
  template <class Item>
  std::vector<Item> concatenate(const std::vector<Item> &own) {
    const auto *first = reinterpret_cast<const char *>(own.data());
    const std::vector<char> bytes =
        concatenate_bytes({first, first + own.size() * sizeof(Item)});
    std::vector<Item> all(bytes.size() / sizeof(Item));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char *>(all.data()));
    return all;
  }

  template <class Value> Value sum(Value own) {
    Value total{};
    for (const Value &part : concatenate(std::vector{own}))
      total += part;
    return total;
  }

  /// Fills the halo rows of a Rim's array from the ranks below and above.
  using Exchange = std::function<void(apollo::ResidentArray<double> &)>;
  virtual Exchange make_exchange(int /*columns*/) { return {}; }

  virtual void share_tuning() {}

private:
  virtual std::vector<char> concatenate_bytes(std::vector<char> own) {
    return own;
  }
};

} // namespace amr
