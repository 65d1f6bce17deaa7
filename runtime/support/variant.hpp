// One way to run a kernel, and its name.
#pragma once

#include <apollo/detail/kernel.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace apollo::runtime {

using detail::Isa;

enum class VariantKind : std::uint8_t { seq, simd, omp, offload };
inline constexpr std::array<const char *, 4> variant_kind_names{
    "seq", "simd", "omp", "offload"};

enum class Schedule : std::uint8_t { equal_parts, dynamic, guided };

/// Which of the kernel's loops runs each piece.
enum class Code : std::uint8_t {
  lanes,
  seq,           ///< Only for omp.
  private_copies ///< For simd and omp.
};

/// A count of zero is the default.
struct Variant {
  VariantKind kind = VariantKind::seq;
  Isa isa = Isa::baseline;                   ///< Of simd and omp.
  Schedule schedule = Schedule::equal_parts; ///< Of omp.
  int chunk = 0;                             ///< Of omp.
  int teams = 0;                             ///< Of offload.
  int threads = 0;                           ///< Of omp and offload.
  Code code = Code::lanes; ///< Any other has the baseline's vectors.

  /// The kind, then each attribute that is not the default, as in
  /// `omp-avx2-dynamic-chunk64-threads4`.
  std::string name() const;
  /// Takes the attributes in any order.
  static std::optional<Variant> parse(std::string_view name);

  bool operator==(const Variant &other) const;
};

} // namespace apollo::runtime
