#include "mpi/collectives/reduce_kernels.hpp"

#include "mpi/collectives/datatype.hpp"
#include "mpi/collectives/operators.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <vector>

namespace apollo::mpi::detail::collectives {
namespace {

using namespace operators;
using Kernels = std::map<MPI_Op, ReduceKernel>;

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
template <class Value, class Index> struct Stored<ValueAndIndex<Value, Index>> {
  using Pair = ValueAndIndex<Value, Index>;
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

template <class Operator, class T> ReduceKernel kernel_of() {
  constexpr bool is_associative = Operator::template associative<T>;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return {apply_with_avx2<Operator, T>, is_associative};
#endif
  return {apply_to_all<Operator, T>, is_associative};
}

template <class T> Kernels kernels_for(std::complex<T>) {
  return {{MPI_SUM, kernel_of<Sum, std::complex<T>>()},
          {MPI_PROD, kernel_of<Product, std::complex<T>>()}};
}

template <class Value, class Index>
Kernels kernels_for(ValueAndIndex<Value, Index> pair) {
  return {{MPI_MAXLOC, kernel_of<ExtremumWithIndex<true>, decltype(pair)>()},
          {MPI_MINLOC, kernel_of<ExtremumWithIndex<false>, decltype(pair)>()}};
}

template <class T> Kernels kernels_for(T) {
  Kernels all{{MPI_MAX, kernel_of<Extremum<true>, T>()},
              {MPI_MIN, kernel_of<Extremum<false>, T>()}};
  if constexpr (std::is_integral_v<T>) {
    using Bits = std::make_unsigned_t<T>;
    all.insert({{MPI_SUM, kernel_of<Sum, Bits>()},
                {MPI_PROD, kernel_of<Product, Bits>()},
                {MPI_LAND, kernel_of<Logical<std::logical_and<>>, Bits>()},
                {MPI_LOR, kernel_of<Logical<std::logical_or<>>, Bits>()},
                {MPI_LXOR, kernel_of<Logical<std::not_equal_to<>>, Bits>()},
                {MPI_BAND, kernel_of<Bitwise<std::bit_and<>>, Bits>()},
                {MPI_BOR, kernel_of<Bitwise<std::bit_or<>>, Bits>()},
                {MPI_BXOR, kernel_of<Bitwise<std::bit_xor<>>, Bits>()}});
  } else {
    all.insert(
        {{MPI_SUM, kernel_of<Sum, T>()}, {MPI_PROD, kernel_of<Product, T>()}});
  }
  return all;
}

/// Those of the only type, or else of whichever has this size.
template <class... Types> Kernels one_of(std::size_t size) {
  Kernels found;
  ((found = sizeof...(Types) == 1 || size == sizeof(Types)
                ? kernels_for(Types{})
                : found),
   ...);
  return found;
}

/// None for derived types, and for those whose format depends on the Fortran
/// compiler. A real of 16 bytes is one of these, unlike a long double.
Kernels kernels_of(MPI_Datatype type) {
  using Family = Kernels (*)(std::size_t);
  const Family signed_integer =
      one_of<std::int8_t, std::int16_t, std::int32_t, std::int64_t>;
  const Family unsigned_integer =
      one_of<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>;
  const Family real = one_of<float, double>;
  const Family complex = one_of<std::complex<float>, std::complex<double>>;
  const std::vector<std::pair<Family, std::vector<MPI_Datatype>>> named{
      {signed_integer,
       {MPI_SIGNED_CHAR, MPI_SHORT, MPI_INT, MPI_LONG, MPI_LONG_LONG,
        MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_AINT, MPI_OFFSET,
        MPI_COUNT, MPI_INTEGER}},
      {unsigned_integer,
       {MPI_UNSIGNED_CHAR, MPI_UNSIGNED_SHORT, MPI_UNSIGNED, MPI_UNSIGNED_LONG,
        MPI_UNSIGNED_LONG_LONG, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T,
        MPI_UINT64_T, MPI_BYTE, MPI_C_BOOL, MPI_CXX_BOOL, MPI_CHARACTER}},
      {std::is_signed_v<char> ? signed_integer : unsigned_integer, {MPI_CHAR}},
      {std::is_signed_v<wchar_t> ? signed_integer : unsigned_integer,
       {MPI_WCHAR}},
      {real, {MPI_FLOAT, MPI_DOUBLE, MPI_REAL, MPI_DOUBLE_PRECISION}},
      {complex,
       {MPI_C_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX,
        MPI_CXX_FLOAT_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, MPI_COMPLEX,
        MPI_DOUBLE_COMPLEX}},
      {one_of<long double>, {MPI_LONG_DOUBLE}},
      {one_of<std::complex<long double>>,
       {MPI_C_LONG_DOUBLE_COMPLEX, MPI_CXX_LONG_DOUBLE_COMPLEX}},
      {one_of<ValueAndIndex<short, int>>, {MPI_SHORT_INT}},
      {one_of<ValueAndIndex<int, int>>, {MPI_2INT}},
      {one_of<ValueAndIndex<long, int>>, {MPI_LONG_INT}},
      {one_of<ValueAndIndex<float, int>>, {MPI_FLOAT_INT}},
      {one_of<ValueAndIndex<double, int>>, {MPI_DOUBLE_INT}},
      {one_of<ValueAndIndex<long double, int>>, {MPI_LONG_DOUBLE_INT}},
      {one_of<ValueAndIndex<float, float>, ValueAndIndex<double, double>>,
       {MPI_2REAL, MPI_2DOUBLE_PRECISION}},
#if defined(MPI_INTEGER1) && defined(MPI_INTEGER2) && defined(MPI_INTEGER4) && \
    defined(MPI_INTEGER8)
      {signed_integer,
       {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8}},
#endif
#if defined(MPI_REAL4) && defined(MPI_REAL8)
      {real, {MPI_REAL4, MPI_REAL8}},
#endif
#if defined(MPI_COMPLEX8) && defined(MPI_COMPLEX16)
      {complex, {MPI_COMPLEX8, MPI_COMPLEX16}},
#endif
  };

  const std::size_t size = Datatype(type).size();
  const int combiner = envelope_of(type).combiner;
  if (combiner == MPI_COMBINER_F90_INTEGER)
    return signed_integer(size);
  if (combiner == MPI_COMBINER_F90_REAL)
    return real(size);
  if (combiner == MPI_COMBINER_F90_COMPLEX)
    return complex(size);
  for (const auto &[family, types] : named)
    if (std::count(types.begin(), types.end(), type) != 0)
      return family(size);
  return {};
}

} // namespace

std::optional<ReduceKernel> find_kernel(MPI_Op op, MPI_Datatype type) {
  const Kernels kernels = kernels_of(type);
  const auto found = kernels.find(op);
  return found != kernels.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace apollo::mpi::detail::collectives
