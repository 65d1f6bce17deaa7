// The language in which generated code describes what a kernel touches:
//
//   Term i = data.index();
//   Term in = data.pointer(data.closure(), 0);
//   data.access(Use::read, in, 8 * (i - 1), 8, i > 0);
//
// The description is built once. The runtime evaluates it at each launch.
#pragma once

#include <apollo/detail/interface.hpp>

#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace apollo::runtime {
struct Description;
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

/// Holds any signed or unsigned 64-bit value, and a product of two.
__extension__ using Wide = __int128;

/// Arithmetic is on mathematical integers; only `wrap_*` reduces them.
enum class Op : std::uint8_t {
  constant,
  index,
  counter,
  input,
  maybe,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  min,
  max,
  less,
  less_equal,
  equal,
  not_equal,
  both,
  either,
  choose,
  wrap_signed,
  wrap_unsigned,
};

class Footprint;
class HostProbe;
struct DeviceLaunch;
struct Segment;

/// A constant, or a node of a Footprint's graph.
struct Term {
  template <class Integer,
            std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  Term(Integer constant) : value(constant) {}
  Term(Footprint *graph, Wide node) : owner(graph), value(node) {}

  Footprint *owner = nullptr;
  Wide value;
};

enum class Use : std::uint8_t {
  read,
  write,
  fill, ///< A write that leaves no gap between its lowest and highest byte.
};

/// What the atomic operations on an array are.
enum class AtomicUse : std::uint8_t {
  none,
  add,      ///< Only sums of integers, whose results are not used.
  real_add, ///< The same of floating-point numbers.
  other,
};

/// Whether an input's address is valid at every launch of several iterations.
enum class Address : bool { valid, unchecked };

/// Whose `declare target` makes a global visible to device code.
enum class Link : bool { generated, application };

/// The slice of a kernel that computes the addresses without a closed form.
struct Inspector {
  void (*run)(const Segment &, HostProbe &);
  /// The same slice on the device. Null if the kernel is never offloaded.
  void (*check)(const DeviceLaunch &);
  /// It does floating-point arithmetic, which a device may round differently.
  bool is_rounded;
};

class APOLLO_EXPORT Footprint {
public:
  explicit Footprint(runtime::Description &result) : description(result) {}

  Term index();
  /// The variable of an inner loop, from 0 up to and including `last`.
  Term counter(Term last);
  /// A condition on data that only the kernel will see.
  Term maybe();

  /// The address of the body. It is input 0; the others follow in the order
  /// in which they are declared.
  Term closure();
  /// Tells that the kernel needs all of the body, not just some inputs in it.
  void whole_closure(std::int64_t size);
  Term global(const void *address, std::int64_t size, Link link);
  Term pointer(Term parent, std::int64_t offset,
               Address address = Address::valid);
  /// Any other value. As a term it is a signed integer.
  Term scalar(Term parent, std::int64_t offset, int size,
              Address address = Address::valid);
  /// Whichever pointers the kernel loads from `array`.
  Term pointers_in(Term array);

  /// The pointer lies in an array, whose device copy must get its device value.
  void attach(Term pointer);
  /// The kernel compares or subtracts the two, so they must move together.
  void relate(Term pointer, Term other);

  /// The kernel uses `size` bytes at `array + offset` where `guard` holds.
  void access(Use use, Term array, Term offset, Term size, Term guard = true);
  /// It uses `array` at offsets that have no closed form.
  void unbounded(Use use, Term array);
  /// No correct access to `array` leaves its first `size` bytes.
  void holds(Term array, Term size);
  /// Its code expects some addresses to be multiples of `alignment`.
  void aligned(std::int64_t alignment);
  /// It uses `array` in atomic operations on at most `size` bytes.
  void atomics(Term array, AtomicUse how, int size);

  /// `needs` are the inputs that it uses, and `loads` the arrays that it reads.
  void inspector(Inspector slice, std::initializer_list<Term> needs,
                 std::initializer_list<Term> loads);
  /// The inspector does not see the stores to `array`, although they may come
  /// before its loads. So it is void if another array that it reads overlaps.
  void stored_early(Term array);

  /// The terms assume that the index is not negative.
  void unsigned_index();
  /// On the host, the kernel may touch memory that is not described.
  void incomplete();
  /// The device works on the host's memory.
  void unified();
  /// The kernel makes atomic updates.
  void atomics();
  /// The kernel launches others that may run on a device.
  void launches_kernels();
  /// The kernel means the host's copy of data that the application mapped.
  void written_for_host();
  /// Its subscripts suggest that iterations depend on each other.
  void may_need_order();
  /// Each call of a host variant copies memory that the body owns.
  void costly_to_copy();
  /// Its host variants were optimised apart, and may round differently.
  void variants_may_differ();

  /// At least one operand is not a constant.
  static Term apply(Op op, Term first, Term second, Term third = 0);

private:
  runtime::Description &description;
};

#define APOLLO_TERM_FUNCTION(name, op)                                         \
  inline Term name(Term left, Term right) {                                    \
    return Footprint::apply(Op::op, left, right);                              \
  }
APOLLO_TERM_FUNCTION(operator+, add)
APOLLO_TERM_FUNCTION(operator-, subtract)
APOLLO_TERM_FUNCTION(operator*, multiply)
APOLLO_TERM_FUNCTION(operator/, divide)
APOLLO_TERM_FUNCTION(operator%, remainder)
APOLLO_TERM_FUNCTION(operator<<, shift_left)
APOLLO_TERM_FUNCTION(operator>>, shift_right)
APOLLO_TERM_FUNCTION(operator&, bit_and)
APOLLO_TERM_FUNCTION(operator|, bit_or)
APOLLO_TERM_FUNCTION(operator^, bit_xor)
APOLLO_TERM_FUNCTION(operator<, less)
APOLLO_TERM_FUNCTION(operator<=, less_equal)
APOLLO_TERM_FUNCTION(operator==, equal)
APOLLO_TERM_FUNCTION(operator!=, not_equal)
APOLLO_TERM_FUNCTION(operator&&, both)
APOLLO_TERM_FUNCTION(operator||, either)
APOLLO_TERM_FUNCTION(min, min)
APOLLO_TERM_FUNCTION(max, max)
APOLLO_TERM_FUNCTION(as_signed, wrap_signed)     // (value, bits)
APOLLO_TERM_FUNCTION(as_unsigned, wrap_unsigned) // (value, bits)
#undef APOLLO_TERM_FUNCTION

inline Term operator>(Term left, Term right) { return right < left; }
inline Term operator>=(Term left, Term right) { return right <= left; }

inline Term choose(Term condition, Term if_true, Term if_false) {
  return Footprint::apply(Op::choose, condition, if_true, if_false);
}

/// Descriptions assume that a 64-bit index stays below this in magnitude.
inline constexpr int described_index_bits = 48;

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
