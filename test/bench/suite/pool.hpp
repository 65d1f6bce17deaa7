#pragma once

#include "problem.hpp"

#include <cstdlib>
#include <memory>
#include <vector>

namespace suite {

/// The counts of a sparse matrix's entries are `int`s.
constexpr int largest_size = 100'000'000;

/// Owns the arrays that all problems share. An input's element depends only on
/// its position, so a problem is the same in a pool of any size.
class Pool {
public:
  /// Holds the given arrays, for sizes up to `capacity`.
  Pool(int capacity, ArraySet arrays);

  Problem problem(int n) const;

private:
  struct Free {
    void operator()(void *block) const { std::free(block); }
  };
  template <class T> T *allocate(int count);
  template <class T, class Rule> T *make(int count, Rule rule);
  void make_matrix(int rows);

  std::vector<std::unique_ptr<void, Free>> blocks;
  Problem whole;
};

} // namespace suite
