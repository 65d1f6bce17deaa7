#pragma once

#include "RAJA/parameters.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace RAJA {

namespace omp {
enum class multi_reduce_algorithm : std::uint8_t { combine_on_destruction };
template <multi_reduce_algorithm> struct MultiReduceTuning {};
} // namespace omp

template <class Tuning> struct omp_multi_reduce_policy {};
using omp_multi_reduce = omp_multi_reduce_policy<omp::MultiReduceTuning<
    omp::multi_reduce_algorithm::combine_on_destruction>>;

namespace reduce {
template <class T> struct sum {
  static T identity() { return 0; }
  void operator()(T &total, T term) const { total += term; }
};
} // namespace reduce

namespace detail {
template <class T, class Op, class Tuning> class MultiReduceDataOMP {
public:
  MultiReduceDataOMP(std::size_t bins, T initial)
      : bins(bins), m_data(new T[bins]) {
    std::fill_n(m_data, bins, initial);
  }
  MultiReduceDataOMP(const MultiReduceDataOMP &other)
      : MultiReduceDataOMP(other.bins, Op::identity()) {
    original = other.original != nullptr ? other.original : &other;
  }
  MultiReduceDataOMP &operator=(const MultiReduceDataOMP &) = delete;
  ~MultiReduceDataOMP() {
#pragma omp critical(stand_in)
    for (std::size_t bin = 0; original != nullptr && bin < bins; ++bin)
      Op()(original->m_data[bin], m_data[bin]);
    delete[] m_data;
  }

  std::size_t num_bins() const { return bins; }
  void combine(std::size_t bin, const T &term) { Op()(m_data[bin], term); }
  T get(std::size_t bin) const { return m_data[bin]; }

private:
  const MultiReduceDataOMP *original = nullptr;
  std::size_t bins;
  T *m_data;
};
} // namespace detail

template <class Policy, class T> class MultiReduceSum;
template <class Tuning, class T>
class MultiReduceSum<omp_multi_reduce_policy<Tuning>, T> {
public:
  struct Bin {
    void operator+=(T term) const { all.data.combine(number, term); }

    const MultiReduceSum &all;
    std::size_t number;
  };

  MultiReduceSum(std::size_t bins, T initial) : data(bins, initial) {}
  Bin operator[](std::size_t bin) const { return {*this, bin}; }
  std::size_t size() const { return data.num_bins(); }
  T get(std::size_t bin) const { return data.get(bin); }

private:
  mutable detail::MultiReduceDataOMP<T, reduce::sum<T>, Tuning> data;
};

} // namespace RAJA
