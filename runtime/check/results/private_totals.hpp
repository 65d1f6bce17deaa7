// Gives the reducers of a copied closure totals of their own, so that the
// application's count each iteration once.
#pragma once

#include "check/results/data_copy.hpp"

#include <memory>
#include <vector>

namespace apollo::runtime {

class PrivateTotals {
public:
  /// A number in a total.
  struct Part {
    enum class Role : std::uint8_t { sum, extreme, location };

    std::string name;
    Role role;
    detail::results::Number number;
    std::size_t offset; ///< In a snapshot.
  };

  /// Throws CannotCheck.
  PrivateTotals(const TouchedData &original, const DataCopy &copy);

  /// Makes each as if no iteration had contributed.
  void reset();
  void read(Snapshot &into) const;

  std::vector<Part> parts;

private:
  struct Total {
    const detail::results::Reducer &reducer;
    char *holder;
    std::size_t offset; ///< In a snapshot.
    std::unique_ptr<void, void (*)(void *)> partials{nullptr, nullptr};
  };

  void add(const detail::results::Reducer &reducer, char *holder);

  std::vector<Total> totals;
  /// What held reducers start from.
  Snapshot initial;
};

} // namespace apollo::runtime
