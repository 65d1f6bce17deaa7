// A kernel's footprint as plain data: what detail::Footprint builds.
#pragma once

#include "support/containers.hpp"

#include <apollo/detail/footprint.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace apollo::runtime {

using detail::AtomicUse;
using detail::Op;
using detail::Use;
using detail::Wide;

/// A node comes after its operands. Node 0 is the constant 0.
using NodeId = std::uint32_t;

struct Node {
  Op op;
  std::array<NodeId, 3> operands;
  Wide value;          ///< A constant, an input's number, or a serial number.
  bool varies = false; ///< It may differ from one iteration to the next.
};

/// A value that the kernel loads and that is the same in all iterations.
struct Input {
  std::size_t parent;
  std::int64_t offset;
  int size;
  bool is_pointer;
  detail::Address address;
  const void *global = nullptr; ///< If set, the value; nothing is loaded.
  std::size_t global_size = 0;
  detail::Link link = detail::Link::application;
  bool is_indirect = false; ///< It stands for the pointers in its parent.
  bool is_attached = false;
  AtomicUse atomics = AtomicUse::none;
  int atomic_size = 0;
};

struct Access {
  Use use;
  std::size_t array; ///< An input.
  NodeId first;      ///< The offset of the first byte.
  NodeId end;        ///< The offset after the last byte.
  std::vector<NodeId> conditions;
  std::vector<NodeId> nodes;     ///< All that the above need, in order.
  std::vector<NodeId> varying;   ///< Those of them that vary.
  std::vector<NodeId> variables; ///< The index and counters among them.
  /// The kernel may touch less than the description allows.
  bool depends_on_data;
};

struct AllExtents;

struct Description {
  std::vector<Node> nodes{{Op::constant, {}, 0}};
  std::vector<Input> inputs{{0, 0, sizeof(void *), true, {}}};
  std::vector<Access> accesses;
  std::vector<std::pair<std::size_t, std::size_t>> related;
  std::int64_t whole_closure_size = 0;
  /// Above 1 only if its code expects more than malloc gives.
  std::size_t alignment = 1;

  std::vector<std::pair<Use, std::size_t>> unbounded;
  /// Each spans the whole of a vector.
  std::vector<Access> containers;
  std::optional<detail::Inspector> inspector;
  std::vector<std::size_t> inspector_needs;
  std::vector<std::size_t> inspector_loads;
  std::vector<std::size_t> stored_early;

  bool has_unsigned_index = false;
  bool is_complete = true;
  bool is_unified = false;
  bool has_atomics = false;
  bool launches_kernels = false;
  bool is_written_for_host = false;
  bool may_need_order = false;
  bool is_costly_to_copy = false;
  bool may_variants_differ = false;

  bool has_irregular_accesses() const {
    return inspector || !unbounded.empty();
  }

  /// Whether the inspector misses stores to one input before loads from
  /// another.
  bool misses_stores(std::size_t stored, std::size_t loaded) const {
    return stored != loaded && contains(stored_early, stored);
  }

  /// The input for the pointers loaded from an array, or SIZE_MAX.
  std::size_t pointers_in(std::size_t array) const {
    for (std::size_t i = 0; i < inputs.size(); ++i)
      if (inputs[i].is_indirect && inputs[i].parent == array)
        return i;
    return SIZE_MAX;
  }

  /// Equal terms share a node, so that a guard on one narrows the other.
  std::map<std::tuple<Op, std::array<NodeId, 3>, Wide>, NodeId> known{
      {{Op::constant, {}, 0}, 0}};
  /// Only `find_all_extents` uses it.
  mutable std::shared_ptr<const AllExtents> last_extents;
};

} // namespace apollo::runtime
