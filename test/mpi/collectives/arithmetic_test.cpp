// Every predefined operation on every predefined type, against plain C++.
#include "mpi/collectives/layouts.hpp"
#include "mpi/support/world.hpp"

#include <apollo/mpi/collectives.hpp>

#include <cmath>
#include <complex>
#include <cstring>
#include <functional>
#include <limits>

namespace apollo::test {
namespace {

using Bytes = std::vector<unsigned char>;

/// Enough for the widest vectors, and for a remainder.
constexpr int elements = 149;

class Arithmetic : public testing::Test {
protected:
  void SetUp() override {
    if (world_size() != 2 && world_size() != 3)
      GTEST_SKIP() << "more ranks add nothing";
  }
};

std::string name_of_type(MPI_Datatype type) {
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int length = 0;
  MPI_Type_get_name(type, name.data(), &length);
  return name.data();
}

/// `operand_of` gives a rank's buffer. The library's algorithm is among those
/// tried, so its result must not depend on the grouping.
void expect_result(MPI_Datatype type, MPI_Op op, const Bytes &right,
                   const std::function<Bytes(int)> &operand_of) {
  const Bytes own = operand_of(world_rank());
  const auto check = [&](auto plan, bool gets_result) {
    for (const Call &call : {all_calls[0], all_calls[2]}) {
      Bytes result(own.size());
      call(plan, own.data(), result.data());
      EXPECT_TRUE(!gets_result || result == right)
          << name_of_type(type) << ", operation " << MPI_Op_c2f(op) << ", "
          << plan.choice().implementation << ", " << call;
    }
  };
  for (const char *name : {"library", "ring"})
    check(mpi::Allreduce(elements, type, op, MPI_COMM_WORLD, name), true);
  check(mpi::Reduce(elements, type, op, 1, MPI_COMM_WORLD, "library"),
        world_rank() == 1);
}

/// Integers are held in the top bits, so that one type serves all sizes.
std::uint64_t integer_of(int rank, int index, int size) {
  const int value = value_of(rank, 0, index, 0);
  const std::uint64_t bits = std::array<std::uint64_t, 5>{
      0, ~0ULL, 1ULL << 63, ~0ULL >> 1,
      value * 0x9e3779b97f4a7c15}[std::min(value % 9, 4)];
  return bits & (~0ULL << (64 - (8 * size)));
}

std::uint64_t apply_to_integers(MPI_Op op, std::uint64_t a, std::uint64_t b,
                                int size, bool is_signed) {
  const int shift = 64 - (8 * size);
  const std::uint64_t sign = is_signed ? 1ULL << 63 : 0;
  const bool is_less = (a ^ sign) < (b ^ sign);
  const auto truth = [&](bool holds) { return std::uint64_t{holds} << shift; };
  const std::initializer_list<std::pair<MPI_Op, std::uint64_t>> results{
      {MPI_SUM, a + b},
      {MPI_PROD, a * (b >> shift)},
      {MPI_MIN, is_less ? a : b},
      {MPI_MAX, is_less ? b : a},
      {MPI_BAND, a & b},
      {MPI_BOR, a | b},
      {MPI_BXOR, a ^ b},
      {MPI_LAND, truth(a != 0 && b != 0)},
      {MPI_LOR, truth(a != 0 || b != 0)},
      {MPI_LXOR, truth((a != 0) != (b != 0))}};
  return std::find_if(results.begin(), results.end(),
                      [&](auto &result) { return result.first == op; })
      ->second;
}

void check_integers(MPI_Datatype type, bool is_signed, MPI_Op op) {
  int size = 0;
  MPI_Type_size(type, &size);
  const auto stored = [&](const std::function<std::uint64_t(int)> &element) {
    Bytes bytes;
    for (int i = 0; i < elements; ++i)
      for (int byte = 8 - size; byte < 8; ++byte)
        bytes.push_back(element(i) >> (8 * byte));
    return bytes;
  };
  const Bytes right = stored([&](int i) {
    std::uint64_t result = integer_of(0, i, size);
    for (int rank = 1; rank < world_size(); ++rank)
      result = apply_to_integers(op, result, integer_of(rank, i, size), size,
                                 is_signed);
    return result;
  });
  expect_result(type, op, right, [&](int rank) {
    return stored([&](int i) { return integer_of(rank, i, size); });
  });
}

TEST_F(Arithmetic, IntegersWrapAroundAndKeepTheirSign) {
  for (MPI_Op op : {MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX, MPI_BAND, MPI_BOR,
                    MPI_BXOR, MPI_LAND, MPI_LOR, MPI_LXOR})
    for (MPI_Datatype type :
         {MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T})
      check_integers(type, false, op);
  for (MPI_Op op : {MPI_SUM, MPI_MIN, MPI_MAX}) {
    for (MPI_Datatype type :
         {MPI_SIGNED_CHAR, MPI_SHORT, MPI_INT, MPI_LONG, MPI_LONG_LONG,
          MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_AINT,
          MPI_OFFSET, MPI_COUNT})
      check_integers(type, true, op);
    for (MPI_Datatype type :
         {MPI_UNSIGNED_CHAR, MPI_UNSIGNED_SHORT, MPI_UNSIGNED,
          MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG})
      check_integers(type, false, op);
  }
  check_integers(MPI_BYTE, false, MPI_BXOR);
}

template <class T> void put(unsigned char *at, const T &value) {
  const bool is_x87 = std::numeric_limits<T>::digits == 64;
  std::memcpy(at, &value, is_x87 ? 10 : sizeof value);
}

template <class T> void put(unsigned char *at, const std::complex<T> &value) {
  put(at, value.real());
  put(at + sizeof(T), value.imag());
}

template <class T> struct WithIndex {
  T value;
  int index;
};

template <class T> void put(unsigned char *at, const WithIndex<T> &pair) {
  put(at, pair.value);
  put(at + offsetof(WithIndex<T>, index), pair.index);
}

/// Element i on a rank is one of `values`, such that all mixtures occur.
template <class T, class Apply>
void check_mixtures(MPI_Datatype type, MPI_Op op, const std::vector<T> &values,
                    Apply apply) {
  const auto element = [&](int rank, int i) {
    for (; rank > 0; --rank)
      i /= static_cast<int>(values.size());
    return values[i % values.size()];
  };
  Bytes right(elements * sizeof(T));
  for (int i = 0; i < elements; ++i) {
    T result = element(0, i);
    for (int rank = 1; rank < world_size(); ++rank)
      result = apply(result, element(rank, i));
    put(&right[i * sizeof(T)], result);
  }
  expect_result(type, op, right, [&](int rank) {
    Bytes own(right.size());
    for (int i = 0; i < elements; ++i)
      put(&own[i * sizeof(T)], element(rank, i));
    return own;
  });
}

template <class T> void check_reals(MPI_Datatype real, MPI_Datatype complex) {
  const T nan = std::numeric_limits<T>::quiet_NaN();
  const std::vector<T> values{T(-1.5), T(-0.0), T(0.0), T(2), -nan};
  const auto or_nan = [nan](auto apply) {
    return [=](T a, T b) { return std::isnan(a + b) ? nan : apply(a, b); };
  };
  const auto is_less = [](T a, T b) {
    return a < b || (a == b && std::signbit(a));
  };
  check_mixtures(real, MPI_SUM, values, or_nan(std::plus()));
  check_mixtures(real, MPI_PROD, values, or_nan(std::multiplies()));
  check_mixtures(real, MPI_MIN, values,
                 or_nan([&](T a, T b) { return is_less(a, b) ? a : b; }));
  check_mixtures(real, MPI_MAX, values,
                 or_nan([&](T a, T b) { return is_less(a, b) ? b : a; }));
  const std::vector<std::complex<T>> numbers{{1, 2}, {-37, 5}, {11, -13}};
  check_mixtures(complex, MPI_SUM, numbers, std::plus());
  check_mixtures(complex, MPI_PROD, numbers, std::multiplies());
}

TEST_F(Arithmetic, RealsWithNansAndSignedZeros) {
  check_reals<float>(MPI_FLOAT, MPI_C_FLOAT_COMPLEX);
  check_reals<double>(MPI_DOUBLE, MPI_C_DOUBLE_COMPLEX);
  check_reals<long double>(MPI_LONG_DOUBLE, MPI_C_LONG_DOUBLE_COMPLEX);
}

template <class T> void check_pairs(MPI_Datatype type) {
  using Pair = WithIndex<T>;
  std::vector<Pair> pairs{{-3, 7}, {-3, 2}, {5, 4}, {5, 9}};
  if (std::numeric_limits<T>::has_quiet_NaN)
    pairs.push_back({std::numeric_limits<T>::quiet_NaN(), 8});
  for (const int sign : {1, -1})
    check_mixtures(type, sign > 0 ? MPI_MINLOC : MPI_MAXLOC, pairs,
                   [&](Pair a, Pair b) {
                     if (std::isnan(a.value) || std::isnan(b.value))
                       return pairs.back();
                     return std::pair(sign * a.value, a.index) <
                                    std::pair(sign * b.value, b.index)
                                ? a
                                : b;
                   });
}

TEST_F(Arithmetic, PairsTakeTheLowerIndexOfATie) {
  check_pairs<short>(MPI_SHORT_INT);
  check_pairs<int>(MPI_2INT);
  check_pairs<long>(MPI_LONG_INT);
  check_pairs<float>(MPI_FLOAT_INT);
  check_pairs<double>(MPI_DOUBLE_INT);
  check_pairs<long double>(MPI_LONG_DOUBLE_INT);
}

} // namespace
} // namespace apollo::test
