#include "mpi/collectives/number_kind.hpp"

#include "mpi/collectives/envelope.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace apollo::mpi::detail::collectives {
namespace {

template <class T>
constexpr NumberKind integer_kind =
    std::is_signed_v<T> ? NumberKind::signed_integer
                        : NumberKind::unsigned_integer;

std::vector<std::pair<NumberKind, std::vector<MPI_Datatype>>> named_types() {
  return {
      {NumberKind::signed_integer,
       {MPI_SIGNED_CHAR, MPI_SHORT, MPI_INT, MPI_LONG, MPI_LONG_LONG,
        MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_AINT, MPI_OFFSET,
        MPI_COUNT, MPI_INTEGER}},
      {NumberKind::unsigned_integer,
       {MPI_UNSIGNED_CHAR, MPI_UNSIGNED_SHORT, MPI_UNSIGNED, MPI_UNSIGNED_LONG,
        MPI_UNSIGNED_LONG_LONG, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T,
        MPI_UINT64_T, MPI_BYTE, MPI_C_BOOL, MPI_CXX_BOOL, MPI_CHARACTER}},
      {integer_kind<char>, {MPI_CHAR}},
      {integer_kind<wchar_t>, {MPI_WCHAR}},
      {NumberKind::real,
       {MPI_FLOAT, MPI_DOUBLE, MPI_REAL, MPI_DOUBLE_PRECISION}},
      {NumberKind::complex,
       {MPI_C_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX,
        MPI_CXX_FLOAT_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, MPI_COMPLEX,
        MPI_DOUBLE_COMPLEX}},
      {NumberKind::long_real, {MPI_LONG_DOUBLE}},
      {NumberKind::long_complex,
       {MPI_C_LONG_DOUBLE_COMPLEX, MPI_CXX_LONG_DOUBLE_COMPLEX}},
      {NumberKind::integer_with_int, {MPI_SHORT_INT, MPI_2INT, MPI_LONG_INT}},
      {NumberKind::real_with_int, {MPI_FLOAT_INT, MPI_DOUBLE_INT}},
      {NumberKind::long_real_with_int, {MPI_LONG_DOUBLE_INT}},
      {NumberKind::real_with_real, {MPI_2REAL, MPI_2DOUBLE_PRECISION}},
#if defined(MPI_INTEGER1) && defined(MPI_INTEGER2) && defined(MPI_INTEGER4) && \
    defined(MPI_INTEGER8)
      {NumberKind::signed_integer,
       {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8}},
#endif
#if defined(MPI_REAL4) && defined(MPI_REAL8)
      {NumberKind::real, {MPI_REAL4, MPI_REAL8}},
#endif
#if defined(MPI_COMPLEX8) && defined(MPI_COMPLEX16)
      {NumberKind::complex, {MPI_COMPLEX8, MPI_COMPLEX16}},
#endif
  };
}

} // namespace

NumberKind number_kind_of(MPI_Datatype type) {
  const int combiner = envelope_of(type).combiner;
  if (combiner == MPI_COMBINER_F90_INTEGER)
    return NumberKind::signed_integer;
  if (combiner == MPI_COMBINER_F90_REAL)
    return NumberKind::real;
  if (combiner == MPI_COMBINER_F90_COMPLEX)
    return NumberKind::complex;
  for (const auto &[kind, types] : named_types())
    if (std::count(types.begin(), types.end(), type) != 0)
      return kind;
  return NumberKind::unknown;
}

} // namespace apollo::mpi::detail::collectives
