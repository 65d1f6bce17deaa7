// A kernel's footprint as plain data: what detail::Footprint builds.
#pragma once

#include <apollo/detail/footprint.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace apollo::runtime {

using detail::Op;
using detail::Use;
using detail::Wide;

/// A node comes after its operands. Node 0 is the constant 0.
using NodeId = std::uint32_t;

struct Node {
  Op op;
  std::array<NodeId, 3> operands;
  Wide value; ///< A constant, an input's number, or a serial number.
};

/// A value that the kernel loads and that is the same in all iterations.
struct Input {
  std::size_t parent;
  std::int64_t offset;
  int size;
  bool is_pointer;
  detail::Address address;
  const void *global = nullptr; ///< If set, the value; nothing is loaded.
};

struct Access {
  Use use;
  std::size_t array; ///< An input.
  NodeId first;      ///< The offset of the first byte.
  NodeId end;        ///< The offset after the last byte.
  std::vector<NodeId> conditions;
  std::vector<NodeId> nodes;     ///< All that the above need, in order.
  std::vector<NodeId> variables; ///< The index and counters among them.
  /// The kernel may touch less than the description allows.
  bool depends_on_data;
};

struct Description {
  std::vector<Node> nodes{{Op::constant, {}, 0}};
  std::vector<Input> inputs{{0, 0, sizeof(void *), true, {}}};
  std::vector<Access> accesses;
  std::vector<std::size_t> unbounded_arrays;
  std::int64_t whole_closure_size = 0;

  /// Equal terms share a node, so that a guard on one narrows the other.
  std::map<std::tuple<Op, std::array<NodeId, 3>, Wide>, NodeId> known{
      {{Op::constant, {}, 0}, 0}};
};

} // namespace apollo::runtime
