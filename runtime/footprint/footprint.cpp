// Turns the calls of a generated `describe` function into a Description.
#include "footprint/description.hpp"

namespace apollo::runtime {
namespace {

using detail::Term;

NodeId intern(Description &description, Node node) {
  node.varies =
      node.op == Op::index || node.op == Op::counter || node.op == Op::maybe;
  for (const NodeId operand : node.operands)
    node.varies |= description.nodes[operand].varies;
  const auto [entry, is_new] = description.known.try_emplace(
      {node.op, node.operands, node.value}, description.nodes.size());
  if (is_new)
    description.nodes.push_back(node);
  return entry->second;
}

/// For a node that equals no other, whatever its operands.
NodeId add_unique(Description &description, Op op, NodeId operand = 0) {
  return intern(description, {op, {operand}, description.nodes.size()});
}

NodeId node_of(Description &description, Term term) {
  return term.owner != nullptr
             ? static_cast<NodeId>(term.value)
             : intern(description, {Op::constant, {}, term.value});
}

std::size_t input_of(const Description &description, Term term) {
  return description.nodes[static_cast<NodeId>(term.value)].value;
}

NodeId add_input(Description &description, const Input &input) {
  description.inputs.push_back(input);
  return intern(description, {Op::input, {}, description.inputs.size() - 1});
}

void split_conditions(const Description &description, NodeId guard,
                      std::vector<NodeId> &conditions) {
  const Node &node = description.nodes[guard];
  if (node.op != Op::both)
    return conditions.push_back(guard);
  split_conditions(description, node.operands[0], conditions);
  split_conditions(description, node.operands[1], conditions);
}

void list_nodes(const Description &description, Access &access) {
  std::vector<bool> needed(description.nodes.size());
  needed[access.first] = needed[access.end] = true;
  for (const NodeId condition : access.conditions)
    needed[condition] = true;
  for (auto id = needed.size(); id-- > 0;)
    if (needed[id])
      for (const NodeId operand : description.nodes[id].operands)
        needed[operand] = true;

  for (NodeId id = 0; id < needed.size(); ++id) {
    if (!needed[id])
      continue;
    const Op op = description.nodes[id].op;
    access.nodes.push_back(id);
    if (description.nodes[id].varies)
      access.varying.push_back(id);
    if (op == Op::index || op == Op::counter)
      access.variables.push_back(id);
    access.depends_on_data |= op == Op::maybe;
  }
}

} // namespace
} // namespace apollo::runtime

namespace apollo::detail {

using namespace runtime;

Term Footprint::index() {
  return {this, intern(description, {Op::index, {}, 0})};
}

Term Footprint::counter(Term last) {
  return {this,
          add_unique(description, Op::counter, node_of(description, last))};
}

Term Footprint::maybe() { return {this, add_unique(description, Op::maybe)}; }

Term Footprint::closure() {
  return {this, intern(description, {Op::input, {}, 0})};
}

void Footprint::whole_closure(std::int64_t size) {
  description.whole_closure_size = size;
}

Term Footprint::global(const void *address, std::int64_t size, Link link) {
  return {this, add_input(description,
                          {0, 0, sizeof(void *), true, Address::valid, address,
                           static_cast<std::size_t>(size), link})};
}

Term Footprint::pointer(Term parent, std::int64_t offset, Address address) {
  return {this, add_input(description, {input_of(description, parent), offset,
                                        sizeof(void *), true, address})};
}

Term Footprint::scalar(Term parent, std::int64_t offset, int size,
                       Address address) {
  return {this, add_input(description, {input_of(description, parent), offset,
                                        size, false, address})};
}

Term Footprint::pointers_in(Term array) {
  const Term pointers = pointer(array, 0);
  description.inputs.back().is_indirect = true;
  return pointers;
}

void Footprint::attach(Term pointer) {
  description.inputs[input_of(description, pointer)].is_attached = true;
}

void Footprint::relate(Term pointer, Term other) {
  description.related.emplace_back(input_of(description, pointer),
                                   input_of(description, other));
}

void Footprint::access(Use use, Term array, Term offset, Term size,
                       Term guard) {
  Access access{};
  access.use = use;
  access.array = input_of(description, array);
  access.first = node_of(description, offset);
  const Term first{this, access.first};
  access.end = node_of(description, first + size);
  if (size.owner != nullptr)
    guard = guard && size > 0;
  split_conditions(description, node_of(description, guard), access.conditions);
  list_nodes(description, access);
  description.accesses.push_back(std::move(access));
}

void Footprint::unbounded(Use use, Term array) {
  description.unbounded.emplace_back(use, input_of(description, array));
}

void Footprint::holds(Term array, Term size) {
  access(Use::read, array, 0, size);
  description.containers.push_back(std::move(description.accesses.back()));
  description.accesses.pop_back();
}

void Footprint::aligned(std::int64_t alignment) {
  description.alignment = static_cast<std::size_t>(alignment);
}

void Footprint::atomics(Term array, AtomicUse how, int size) {
  auto &input = description.inputs[input_of(description, array)];
  input.atomics = how;
  input.atomic_size = size;
}

void Footprint::inspector(Inspector slice, std::initializer_list<Term> needs,
                          std::initializer_list<Term> loads) {
  description.inspector = slice;
  for (const Term input : needs)
    description.inspector_needs.push_back(input_of(description, input));
  for (const Term array : loads)
    description.inspector_loads.push_back(input_of(description, array));
}

void Footprint::stored_early(Term array) {
  description.stored_early.push_back(input_of(description, array));
}

void Footprint::unsigned_index() { description.has_unsigned_index = true; }
void Footprint::incomplete() { description.is_complete = false; }
void Footprint::unified() { description.is_unified = true; }
void Footprint::atomics() { description.has_atomics = true; }
void Footprint::launches_kernels() { description.launches_kernels = true; }
void Footprint::costly_to_copy() { description.is_costly_to_copy = true; }
void Footprint::variants_may_differ() {
  description.may_variants_differ = true;
}
void Footprint::written_for_host() { description.is_written_for_host = true; }
void Footprint::may_need_order() { description.may_need_order = true; }

Term Footprint::apply(Op op, Term first, Term second, Term third) {
  Footprint *graph = first.owner != nullptr ? first.owner : second.owner;
  if (graph == nullptr)
    graph = third.owner;
  Description &into = graph->description;
  return {graph, intern(into, {op,
                               {node_of(into, first), node_of(into, second),
                                node_of(into, third)},
                               0})};
}

} // namespace apollo::detail
