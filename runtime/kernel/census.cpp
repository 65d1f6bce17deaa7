#include "kernel/census.hpp"

#include "support/locked.hpp"

#include <apollo/detail/interface.hpp>

#include <set>

namespace apollo::runtime {
namespace {

/// By the hashes of their places, as a header's loop is in many files.
struct Census {
  std::set<unsigned long long> tuned;
  std::set<unsigned long long> left;
};

} // namespace

LoopCounts count_loops() {
  const Locked<Census> census;
  return {census->tuned.size(), census->left.size()};
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

/// Generated code declares this itself, as a file may need no header.
APOLLO_EXPORT bool register_loop(unsigned long long place, bool is_tuned) {
  const runtime::Locked<runtime::Census> census;
  (is_tuned ? census->tuned : census->left).insert(place);
  return true;
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
