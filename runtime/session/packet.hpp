// Values as bytes, for another rank or for libapollo-mpi. Never stored.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace apollo::runtime {

/// Begins each packet. Raise it with any change to what packets hold: the
/// programs of one job may use different installations.
inline constexpr std::uint64_t packet_version = 1;

class PacketWriter {
public:
  PacketWriter() { count(packet_version); }

  PacketWriter &count(std::uint64_t value) { return put(value); }
  PacketWriter &number(double value) { return put(value); }
  PacketWriter &text(std::string_view value) {
    count(value.size()).bytes += value;
    return *this;
  }

  std::string finish() { return std::move(bytes); }

private:
  template <class Value> PacketWriter &put(Value value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    return *this;
  }

  std::string bytes;
};

/// Throws std::runtime_error for a packet of another version.
class PacketReader {
public:
  explicit PacketReader(std::string_view packet) : rest(packet) {
    if (count() != packet_version)
      refuse();
  }

  std::uint64_t count() { return get<std::uint64_t>(); }
  double number() { return get<double>(); }
  std::string text() { return std::string(take(count())); }

private:
  [[noreturn]] static void refuse() {
    throw std::runtime_error("it comes from another version of Apollo");
  }

  std::string_view take(std::size_t size) {
    if (size > rest.size())
      refuse();
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  }

  template <class Value> Value get() {
    Value value;
    take(sizeof value).copy(reinterpret_cast<char *>(&value), sizeof value);
    return value;
  }

  std::string_view rest;
};

} // namespace apollo::runtime
