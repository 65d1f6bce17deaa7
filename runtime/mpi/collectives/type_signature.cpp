#include "mpi/collectives/type_signature.hpp"

#include "mpi/collectives/datatype.hpp"

#include <array>
#include <functional>
#include <vector>

namespace apollo::mpi::detail::collectives {
namespace {

struct PairType {
  const char *name;
  const char *first;
  const char *second;
};

constexpr std::array<PairType, 9> pair_types{{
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

} // namespace

TypeSignature TypeSignature::of_name(const std::string &name) {
  for (const PairType &pair : pair_types)
    if (name == pair.name)
      return of_name(pair.first).followed_by(of_name(pair.second));
  TypeSignature basic;
  basic.hash = std::hash<std::string>()(name);
  basic.shift = 0x9e3779b97f4a7c15;
  return basic;
}

TypeSignature TypeSignature::of_predefined(MPI_Datatype type) {
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int length = 0;
  MPI_Type_get_name(type, name.data(), &length);
  TypeSignature whole = of_name(name.data());
  whole.is_untyped = type == MPI_PACKED || type == MPI_BYTE;
  MPI_Type_size_x(type, &whole.size);
  return whole;
}

TypeSignature TypeSignature::of(MPI_Datatype type) {
  TypeSignature whole;
  MPI_Count size = 0;
  MPI_Type_size_x(type, &size);
  if (size == 0)
    return whole;
  const Envelope envelope = envelope_of(type);
  if (envelope.is_predefined())
    return of_predefined(type);
  if (envelope.has_large_counts) {
    whole.size = size;
    whole.is_untyped = 1;
    return whole;
  }

  std::vector<int> integers(envelope.integers);
  std::vector<MPI_Aint> addresses(envelope.addresses);
  std::vector<MPI_Datatype> parts(envelope.types);
  MPI_Type_get_contents(type, envelope.integers, envelope.addresses,
                        envelope.types, integers.data(), addresses.data(),
                        parts.data());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const TypeSignature part = of(parts[i]);
    // All but a struct repeat one type.
    whole = whole.followed_by(part.times(
        envelope.combiner == MPI_COMBINER_STRUCT ? integers[i + 1]
                                                 : size / part.size));
    if (!envelope_of(parts[i]).is_predefined())
      MPI_Type_free(&parts[i]);
  }
  return whole;
}

TypeSignature TypeSignature::followed_by(const TypeSignature &next) const {
  TypeSignature both;
  both.size = size + next.size;
  both.hash = (hash * next.shift) + next.hash;
  both.shift = shift * next.shift;
  both.is_untyped = is_untyped | next.is_untyped;
  return both;
}

TypeSignature TypeSignature::times(MPI_Count count) const {
  if (count == 0)
    return {};
  const TypeSignature half = times(count / 2);
  const TypeSignature even = half.followed_by(half);
  return count % 2 == 0 ? even : even.followed_by(*this);
}

bool TypeSignature::matches(const TypeSignature &other) const {
  return size == other.size &&
         (hash == other.hash || is_untyped != 0 || other.is_untyped != 0);
}

std::string TypeSignature::mismatch(const TypeSignature &sent,
                                    int sender) const {
  if (matches(sent))
    return "";
  return std::to_string(size) + " bytes are expected from rank " +
         std::to_string(sender) + ", which sends " +
         (size == sent.size ? "as many of other basic types"
                            : std::to_string(sent.size));
}

} // namespace apollo::mpi::detail::collectives
