// What generated kernels share. Filling and checksumming are out of line, so
// that the compiler under test spends its time on the kernels.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fuzz {

/// What an array holds. Its contents change in every round.
enum class Fill : std::uint8_t {
  data,        ///< Values in [0, parameter).
  indices,     ///< Values in [0, parameter); the ends only in the last round.
  sentinels,   ///< As `indices`, but some are -1.
  permutation, ///< Each of [parameter, parameter + count) once.
  ascending,   ///< Element k in [k, k + 1] * parameter; the ends are k * it.
  flags,       ///< 0 or 1; the ends are 0.
};

struct Contents {
  long count;
  Fill fill = Fill::data;
  long parameter = 10;
  long first = 0; ///< The subscript of the first element that exists.
};

struct Element {
  std::size_t size;
  void (*assign)(void *element, long value);
};

/// Launches a part of the range, then all of it twice. Every array is filled
/// before each round and checksummed after it.
struct Rounds {
  Rounds(long begin, long end) noexcept;
  bool next() noexcept;

  long begin, end;
  int number = -1;
};

struct Kernel {
  long number;
  void (*run)();
};

/// Runs the kernels that the arguments name, or all, and prints checksums.
int run_kernels(const Kernel *kernels, std::size_t count, char **arguments);
void add_to_checksum(double value) noexcept;
/// `count`, or as many more as the strict device needs to watch the block.
std::size_t padded(long count, std::size_t size) noexcept;
/// Both return the address of subscript 0. The block lives as the kernel does.
void *allocate(Element element, const Contents &contents) noexcept;
void *watch(void *block, Element element, const Contents &contents) noexcept;
void *allocate_table(long rows) noexcept;

// These have no padding, which a copy would be free to change.
struct Point {
  float x, y, z;
};
struct Cell {
  double mass;
  std::int32_t id;
  std::int16_t level;
  std::uint8_t phase, colour;
};

template <class T> void assign(T &element, long value) { element = T(value); }
inline void assign(Point &point, long value) {
  point = {float(value), float(value * 3 % 10), float(9 - value)};
}
inline void assign(Cell &cell, long value) {
  cell = {double(value), std::int32_t(value * 3 % 10), std::int16_t(9 - value),
          std::uint8_t(value % 3), std::uint8_t(value % 2)};
}
template <template <class> class Complex, class T>
void assign(Complex<T> &number, long value) {
  number = {T(value), T(value * 3 % 10)};
}

template <class T> void assign_at(void *element, long value) {
  assign(*static_cast<T *>(element), value);
}
template <class T> constexpr Element element_of{sizeof(T), assign_at<T>};

template <class T> T *array(const Contents &contents) noexcept {
  return static_cast<T *>(allocate(element_of<T>, contents));
}

template <class T>
[[gnu::noinline]] T *new_array(const Contents &contents) noexcept {
  T *block = new T[padded(contents.count, sizeof(T))];
  return static_cast<T *>(watch(block, element_of<T>, contents));
}

template <class Vector>
[[gnu::noinline]] Vector filled(const Contents &contents) noexcept {
  using T = typename Vector::value_type;
  Vector vector(padded(contents.count, sizeof(T)));
  watch(vector.data(), element_of<T>, contents);
  return vector;
}

template <class T>
[[gnu::noinline]] T **pointer_rows(long rows, const Contents &row) noexcept {
  T **table = static_cast<T **>(allocate_table(rows));
  for (long i = 0; i < rows; ++i)
    table[i] = array<T>(row);
  return table;
}

template <class Table>
[[gnu::noinline]] Table vector_rows(long rows, const Contents &row) noexcept {
  Table table(rows);
  for (long i = 0; i < rows; ++i)
    table[i] = filled<typename Table::value_type>(row);
  return table;
}

template <class T> struct View {
  T &operator()(long i) const { return origin[i]; }
  T *origin;
};

template <class T, class I> T sum_of_pair(const T *values, I distance) {
  return values[0] + values[distance];
}

template <class T> [[gnu::noinline]] void add_to(T &target, T term) {
  target += term;
}

template <class I> I flatten(I row, I column, I width) {
  return row * width + column;
}

} // namespace fuzz
