// Datatypes made of ints, and buffers that know where those ints lie.
#pragma once

#include <gtest/gtest.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <string>
#include <vector>

namespace apollo::test {

struct Layout {
  const char *name;
  std::vector<int> positions; ///< Of an element's ints, in the order sent.
  int extent;                 ///< In ints.
  MPI_Datatype type;

  int ints() const { return static_cast<int>(positions.size()); }
};

inline std::ostream &operator<<(std::ostream &out, const Layout &layout) {
  return out << layout.name;
}

struct Layouts {
  Layout plain{"plain", {0}, 1, MPI_INT};
  Layout gapped = make("gapped", {-3, 1}, 6);
  Layout padded = make("padded", {0, 2}, 4);
  Layout pair = make("pair", {0, 1}, 2);
  Layout swapped = make("swapped", {1, 0}, 2);
  Layout triple = make("triple", {2, 0, 1}, 3);
  /// Its elements interleave, as the columns of a matrix do.
  Layout column = make("column", {0, 4096}, 1);
  Layout backwards = make("backwards", {0, 1}, -3);

  std::array<Layout *, 7> derived() {
    return {&gapped, &padded, &pair, &swapped, &triple, &column, &backwards};
  }

  static Layout make(const char *name, const std::vector<int> &positions,
                     int extent) {
    MPI_Datatype ints = MPI_DATATYPE_NULL;
    MPI_Type_create_indexed_block(static_cast<int>(positions.size()), 1,
                                  positions.data(), MPI_INT, &ints);
    constexpr MPI_Aint size = sizeof(int);
    const int lowest = *std::min_element(positions.begin(), positions.end());
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_resized(ints, lowest * size, extent * size, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&ints);
    return {name, positions, extent, type};
  }
};

/// Null if the handle is not that of a layout.
const Layout *layout_of(MPI_Datatype type);
const Layouts &layouts();

/// Equal only if the gaps, and margins at both ends, are equal too.
class Array {
public:
  Array(const Layout &layout, int elements);

  int *data() { return &storage[origin]; }
  /// The ints in the order in which a message holds them.
  int &operator[](int index) {
    return data()[(index / layout->ints() * layout->extent) +
                  layout->positions[index % layout->ints()]];
  }
  bool operator==(const Array &other) const { return storage == other.storage; }

private:
  const Layout *layout;
  std::vector<int> storage;
  int origin;
};

/// Different for each rank, partner, index and call.
inline int value_of(int from, int to, int index, int call) {
  const unsigned mixed = (index * 257U) + (from * 31U) + (to * 3U) + call;
  return static_cast<int>((mixed * 2654435761U) >> 2);
}

struct Call {
  int number;
  bool is_in_place;
  bool is_split;

  template <class Plan, class... Buffers>
  void operator()(Plan &plan, Buffers... buffers) const {
    if (!is_split)
      return plan(buffers...);
    plan.start(buffers...);
    plan.wait();
  }
};

inline std::ostream &operator<<(std::ostream &out, const Call &call) {
  return out << (call.is_split ? "start and wait" : "blocking")
             << (call.is_in_place ? ", in place" : "");
}

inline constexpr std::array<Call, 4> all_calls{
    {{0, false, false}, {1, true, false}, {2, false, true}, {3, true, true}}};

using Names = std::vector<std::string>;

inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

inline int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

/// The world in reverse, and with eight ranks also its first 5, 6 and 7, if
/// they hold this rank.
const std::vector<MPI_Comm> &communicators();

/// Holds a receive that any stray message on the world would match.
class Collectives : public testing::Test {
  void SetUp() override;
  void TearDown() override;

  MPI_Request wildcard_receive = MPI_REQUEST_NULL;
  int received = 0;
};

} // namespace apollo::test
