#include "check/results/touched_data.hpp"

#include "check/results/numbers.hpp"
#include "data/extents/current_data.hpp"
#include "data/extents/extents.hpp"
#include "footprint/extent.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace apollo::runtime {
namespace {

constexpr std::size_t largest_whole_element = std::size_t{1} << 16U;

ByteRange whole_elements(const TypedArray &array, ByteRange bytes) {
  if (array.pointee == nullptr || array.pointee->name == nullptr ||
      array.pointee->size > largest_whole_element)
    return bytes;
  return {array.element_at(bytes.begin),
          array.element_at(bytes.end - 1) + array.pointee->size};
}

bool is_mapped_at_all(const ByteRanges &ranges) {
  return std::any_of(ranges.begin(), ranges.end(), [](ByteRange range) {
    return !mappings().find(range).empty();
  });
}

} // namespace

TouchedData::TouchedData(const Description &description, const ResultInfo &info,
                         const Launch &launch, Side source)
    : description(description), info(info), launch(launch),
      data(evaluate_launch(description, launch)), source(source) {
  find_extents();
  std::vector<const Pointee *> of_input(data.inputs.size());
  for (const Pointee &pointee : info.pointees)
    of_input[pointee.input] = &pointee;
  arrays.resize(data.origins.size());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    arrays[i].origin = data.origins[i];
    if (i < data.list_array())
      arrays[i].pointee = of_input[i];
    else if (i > data.list_array())
      arrays[i].pointee = of_input[inspected.inputs[i - data.list_array() - 1]];
  }
  find_bytes();
}

void TouchedData::find_extents() {
  if (description.has_irregular_accesses() && data.obstacle == nullptr) {
    auto found = inspect(description, launch, data);
    if (!found)
      throw CannotCheck(no_extent);
    inspected = std::move(*found);
    data.add(inspected);
  }
  if (data.obstacle != nullptr)
    throw CannotCheck(data.obstacle);

  const ByteRanges loaded(inspected.loaded);
  // The extents were then worked out from the device's values.
  if (source == Side::host && !description.is_written_for_host &&
      (is_mapped_at_all(data.assumed) || is_mapped_at_all(loaded)))
    throw CannotCheck("it runs on the host, and its subscripts or captures lie "
                      "in data that the application mapped");
  may_change_subscripts = stores_to(data.accesses, loaded);
}

void TouchedData::find_bytes() {
  for (TouchedArray &array : arrays)
    if (array.pointee != nullptr && array.pointee->name == nullptr &&
        array.origin != 0)
      array.needed.add({array.origin, array.origin + array.pointee->size});

  slots = data.slots;
  for (std::size_t i = 1; i < data.inputs.size(); ++i) {
    const Input &input = description.inputs[i];
    TouchedArray &parent = arrays[input.parent];
    if (input.global != nullptr || input.is_indirect || parent.origin == 0)
      continue;
    const std::uintptr_t address = parent.origin + input.offset;
    parent.needed.add(whole_elements(parent, {address, address + input.size}));
    if (input.is_pointer)
      slots.push_back({address, i});
  }

  for (const AccessRange &access : data.accesses) {
    TouchedArray &array = arrays[access.array];
    array.needed.add(whole_elements(array, access.bytes));
    if (access.use != Use::read)
      array.written.add(access.bytes);
  }
}

void TouchedData::read(char *into, ByteRange bytes) const {
  if (!read_current(into, bytes, Content::numbers, detail::Address::unchecked,
                    source == Side::device ? mappings().find(bytes)
                                           : std::vector<Mapping>()))
    throw CannotCheck("a section that it may touch cannot be read");
}

std::string TouchedData::name_of(std::size_t array) const {
  const Pointee *pointee = arrays[array].pointee;
  if (pointee == nullptr || pointee->name == nullptr)
    return "an array";
  if (array < data.list_array())
    return pointee->name == std::string_view("this") ? "(*this)"
                                                     : pointee->name;

  // A holder comes before the arrays that it points to.
  const std::size_t parent = description.inputs[pointee->input].parent;
  for (const Slot &slot : slots)
    for (std::size_t i = 0; slot.array == array && i < array; ++i)
      if (const TouchedArray &holder = arrays[i];
          holder.pointee != nullptr && holder.pointee->name != nullptr &&
          holder.pointee->input == parent &&
          holder.needed.overlaps({slot.address, slot.address + 1}))
        return name_of(i) + path_to(holder, nullptr, slot.address);
  return pointee->name;
}

std::int64_t TouchedData::index_at(std::int64_t position) const {
  const detail::Segment &segment = launch.segment;
  if (segment.kind == detail::SegmentKind::range)
    return position;
  if (segment.kind == detail::SegmentKind::strided)
    return segment.first + (position * segment.stride);
  std::array<char, sizeof(std::int64_t)> index{};
  read(index.data(), ByteRange::at(static_cast<const char *>(segment.list) +
                                       (position * segment.index_size),
                                   segment.index_size));
  return static_cast<std::int64_t>(value_of(
      {segment.index_is_signed ? 'i' : 'u', segment.index_size}, index.data()));
}

ByteRanges TouchedData::surely_written(std::size_t array) const {
  const auto may_have_gaps = [&](const std::vector<AccessRange> &accesses) {
    return std::any_of(
        accesses.begin(), accesses.end(), [&](const AccessRange &access) {
          return access.array == array && access.use == Use::write;
        });
  };
  if (!may_have_gaps(data.accesses))
    return arrays[array].written;
  const auto give_up = [&] {
    throw CannotCheck("it reaches '" + name_of(array) +
                      "' through a global, and its data decide where it "
                      "stores to it; capture a pointer instead");
  };
  if (may_have_gaps(inspected.accesses))
    give_up();

  std::vector<ByteRange> stores;
  Evaluator evaluator(description, data.inputs);
  const std::uintptr_t origin = arrays[array].origin;
  for (const Access &access : description.accesses) {
    if (access.array != array || access.use == Use::read)
      continue;
    const bool is_in_inner_loop = std::any_of(
        access.variables.begin(), access.variables.end(),
        [&](NodeId id) { return description.nodes[id].op == Op::counter; });
    for (auto k = launch.segment.begin; k != launch.segment.end; ++k) {
      const auto extent = find_extent(description, evaluator, access,
                                      Interval::point(index_at(k)));
      if (!extent)
        continue;
      if (!extent->is_exact || (is_in_inner_loop && !extent->is_filled))
        give_up();
      stores.push_back({origin + static_cast<std::uintptr_t>(extent->first),
                        origin + static_cast<std::uintptr_t>(extent->end)});
    }
  }
  return ByteRanges(std::move(stores));
}

} // namespace apollo::runtime
