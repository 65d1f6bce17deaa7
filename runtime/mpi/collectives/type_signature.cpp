#include "mpi/collectives/type_signature.hpp"

#include "mpi/collectives/datatype.hpp"

#include <array>
#include <functional>
#include <vector>

namespace apollo::mpi::detail::collectives {
namespace {

/// Each is followed by its two members.
constexpr std::array<std::array<const char *, 3>, 9> pair_types{{
    {"MPI_2INT", "MPI_INT", "MPI_INT"},
    {"MPI_SHORT_INT", "MPI_SHORT", "MPI_INT"},
    {"MPI_LONG_INT", "MPI_LONG", "MPI_INT"},
    {"MPI_FLOAT_INT", "MPI_FLOAT", "MPI_INT"},
    {"MPI_DOUBLE_INT", "MPI_DOUBLE", "MPI_INT"},
    {"MPI_LONG_DOUBLE_INT", "MPI_LONG_DOUBLE", "MPI_INT"},
    {"MPI_2INTEGER", "MPI_INTEGER", "MPI_INTEGER"},
    {"MPI_2REAL", "MPI_REAL", "MPI_REAL"},
    {"MPI_2DOUBLE_PRECISION", "MPI_DOUBLE_PRECISION", "MPI_DOUBLE_PRECISION"},
}};

TypeSignature joined(const TypeSignature &first, const TypeSignature &next) {
  return {first.bytes + next.bytes, (first.hash * next.shift) + next.hash,
          first.shift * next.shift, first.is_untyped | next.is_untyped};
}

/// Without the size.
TypeSignature signature_of_name(const std::string &name) {
  for (const auto &[pair, first, second] : pair_types)
    if (name == pair)
      return joined(signature_of_name(first), signature_of_name(second));
  return {0, std::hash<std::string>()(name), 0x9e3779b97f4a7c15};
}

} // namespace

TypeSignature TypeSignature::of(MPI_Datatype type) {
  const auto size = query<MPI_Count>(MPI_Type_size_x, type);
  if (size == 0)
    return {};
  const Envelope envelope = envelope_of(type);
  if (envelope.has_large_counts)
    return {size, 0, 1, true};
  if (envelope.is_predefined()) {
    std::array<char, MPI_MAX_OBJECT_NAME> name{};
    int length = 0;
    MPI_Type_get_name(type, name.data(), &length);
    const TypeSignature named = signature_of_name(name.data());
    return {size, named.hash, named.shift,
            type == MPI_PACKED || type == MPI_BYTE};
  }

  std::vector<int> integers(envelope.integers);
  std::vector<MPI_Aint> addresses(envelope.addresses);
  std::vector<MPI_Datatype> parts(envelope.types);
  MPI_Type_get_contents(type, envelope.integers, envelope.addresses,
                        envelope.types, integers.data(), addresses.data(),
                        parts.data());
  TypeSignature whole;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const TypeSignature part = of(parts[i]);
    // All but a struct repeat one type.
    whole = joined(whole, part.times(envelope.combiner == MPI_COMBINER_STRUCT
                                         ? integers[i + 1]
                                         : size / part.bytes));
    if (!envelope_of(parts[i]).is_predefined())
      MPI_Type_free(&parts[i]);
  }
  return whole;
}

TypeSignature TypeSignature::times(MPI_Count count) const {
  if (count == 0)
    return {};
  const TypeSignature half = times(count / 2);
  const TypeSignature even = joined(half, half);
  return count % 2 == 0 ? even : joined(even, *this);
}

bool TypeSignature::matches(const TypeSignature &other) const {
  return bytes == other.bytes &&
         (hash == other.hash || is_untyped != 0 || other.is_untyped != 0);
}

std::string TypeSignature::mismatch(const TypeSignature &sent,
                                    int sender) const {
  if (matches(sent))
    return "";
  return std::to_string(bytes) + " bytes are expected from rank " +
         std::to_string(sender) + ", which sends " +
         (bytes == sent.bytes ? "as many of other basic types"
                              : std::to_string(sent.bytes));
}

} // namespace apollo::mpi::detail::collectives
