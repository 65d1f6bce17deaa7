#include "mpi/collectives/arithmetic.hpp"

#include "mpi/collectives/number_kind.hpp"
#include "mpi/collectives/operators.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace apollo::mpi::detail::collectives {
namespace {

using namespace operators;
using Found = std::optional<Arithmetic>;

/// How a value lies in a buffer, which need not be aligned.
template <class T> struct Stored {
  static T load(const std::byte *at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
  }
  static void store(std::byte *at, T value) {
    // An x87 number has unused bytes, which MPI sends with it.
    constexpr std::size_t used =
        std::is_floating_point_v<T> && std::numeric_limits<T>::digits == 64
            ? 10
            : sizeof value;
    std::memcpy(at, &value, used);
    std::memset(at + used, 0, sizeof value - used);
  }
};

template <class T> struct Stored<std::complex<T>> {
  static std::complex<T> load(const std::byte *at) {
    return {Stored<T>::load(at), Stored<T>::load(at + sizeof(T))};
  }
  static void store(std::byte *at, std::complex<T> value) {
    Stored<T>::store(at, value.real());
    Stored<T>::store(at + sizeof(T), value.imag());
  }
};

/// Its padding is a gap in the datatype, and so is not touched.
template <class Value, class Index> struct Stored<Located<Value, Index>> {
  using Pair = Located<Value, Index>;
  static Pair load(const std::byte *at) {
    return {Stored<Value>::load(at),
            Stored<Index>::load(at + offsetof(Pair, index))};
  }
  static void store(std::byte *at, Pair pair) {
    Stored<Value>::store(at, pair.value);
    Stored<Index>::store(at + offsetof(Pair, index), pair.index);
  }
};

template <class Operator, class T>
[[gnu::always_inline]] inline void apply_to_all(void *in, void *inout,
                                                int *count, MPI_Datatype *) {
  const auto *left = static_cast<const std::byte *>(in);
  auto *right = static_cast<std::byte *>(inout);
  const std::size_t elements = *count;
  for (std::size_t i = 0; i < elements; ++i) {
    const std::size_t at = i * sizeof(T);
    Stored<T>::store(right + at, Operator::apply(Stored<T>::load(left + at),
                                                 Stored<T>::load(right + at)));
  }
}

#ifdef __x86_64__
template <class Operator, class T>
[[gnu::target("avx2")]] void apply_with_avx2(void *in, void *inout, int *count,
                                             MPI_Datatype *type) {
  apply_to_all<Operator, T>(in, inout, count, type);
}
#endif

template <class Operator, class T> Arithmetic arithmetic_of() {
  constexpr bool is_associative = Operator::template associative<T>;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return {apply_with_avx2<Operator, T>, is_associative};
#endif
  return {apply_to_all<Operator, T>, is_associative};
}

template <class T> Found sum_or_product(MPI_Op op) {
  if (op == MPI_SUM)
    return arithmetic_of<Sum, T>();
  if (op == MPI_PROD)
    return arithmetic_of<Product, T>();
  return std::nullopt;
}

template <class T> Found extremum(MPI_Op op) {
  if (op == MPI_MAX)
    return arithmetic_of<Extremum<true>, T>();
  if (op == MPI_MIN)
    return arithmetic_of<Extremum<false>, T>();
  return std::nullopt;
}

template <class T> Found on_reals(MPI_Op op) {
  const Found found = extremum<T>(op);
  return found ? found : sum_or_product<T>(op);
}

template <class T> Found on_integers(MPI_Op op, bool is_signed) {
  if (op == MPI_LAND)
    return arithmetic_of<LogicalAnd, T>();
  if (op == MPI_LOR)
    return arithmetic_of<LogicalOr, T>();
  if (op == MPI_LXOR)
    return arithmetic_of<LogicalXor, T>();
  if (op == MPI_BAND)
    return arithmetic_of<BitAnd, T>();
  if (op == MPI_BOR)
    return arithmetic_of<BitOr, T>();
  if (op == MPI_BXOR)
    return arithmetic_of<BitXor, T>();
  const Found found =
      is_signed ? extremum<std::make_signed_t<T>>(op) : extremum<T>(op);
  return found ? found : sum_or_product<T>(op);
}

template <class Value, class Index> Found on_pairs(MPI_Op op) {
  if (op == MPI_MAXLOC)
    return arithmetic_of<LocatedExtremum<true>, Located<Value, Index>>();
  if (op == MPI_MINLOC)
    return arithmetic_of<LocatedExtremum<false>, Located<Value, Index>>();
  return std::nullopt;
}

/// Calls `find` with a value of whichever of the types has this size.
template <class... Types, class Find>
Found by_size(std::size_t size, const Find &find) {
  Found found;
  ((found = size == sizeof(Types) ? find(Types{}) : found), ...);
  return found;
}

} // namespace

Found find_arithmetic(MPI_Op op, MPI_Datatype type) {
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  const std::size_t size = bytes;
  const NumberKind kind = number_kind_of(type);
  switch (kind) {
  case NumberKind::signed_integer:
  case NumberKind::unsigned_integer:
    return by_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
        size, [&](auto value) {
          return on_integers<decltype(value)>(
              op, kind == NumberKind::signed_integer);
        });
  case NumberKind::real:
    return by_size<float, double>(
        size, [&](auto value) { return on_reals<decltype(value)>(op); });
  case NumberKind::complex:
    return by_size<std::complex<float>, std::complex<double>>(
        size, [&](auto value) { return sum_or_product<decltype(value)>(op); });
  case NumberKind::long_real:
    return on_reals<long double>(op);
  case NumberKind::long_complex:
    return sum_or_product<std::complex<long double>>(op);
  case NumberKind::integer_with_int:
    return by_size<std::int16_t, std::int32_t, std::int64_t>(
        size - sizeof(int),
        [&](auto value) { return on_pairs<decltype(value), int>(op); });
  case NumberKind::real_with_int:
    return by_size<float, double>(size - sizeof(int), [&](auto value) {
      return on_pairs<decltype(value), int>(op);
    });
  case NumberKind::long_real_with_int:
    return on_pairs<long double, int>(op);
  case NumberKind::real_with_real:
    return by_size<float, double>(size / 2, [&](auto value) {
      return on_pairs<decltype(value), decltype(value)>(op);
    });
  case NumberKind::unknown:
    break;
  }
  return std::nullopt;
}

} // namespace apollo::mpi::detail::collectives
