// Where one process spent its time, as APOLLO_PROFILE writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// In place of a variant's name.
inline constexpr const char *as_written = "as written";

struct VariantUse {
  std::string name;
  std::uint64_t launches = 0;
  double seconds = 0;
};

/// A kernel's launches, or those of a loop or region that ran as written.
struct LoopProfile {
  std::uint64_t launches() const;
  double seconds() const;
  bool is_as_written() const { return variants.front().name == as_written; }
  /// Its file without the folder, and its line.
  std::string place() const;
  /// That, and as much of the function's name as fits in 16 or more characters.
  std::string title(std::size_t width) const;

  /// The same for a region as written and for each of its loops when tuned.
  std::string group;
  std::string location;
  std::string function;
  /// It ran inside another loop, whose time includes its own.
  bool is_nested = false;
  /// Not empty. The one that took the most time comes first.
  std::vector<VariantUse> variants = {};
  std::uint64_t bytes_moved = 0;
  std::uint64_t extent_checks = 0;
  /// The tuner's winners by trip count, for each context that it met.
  std::vector<std::string> choices = {};
};

struct Profile {
  /// Including the time in loops that ran as written.
  double seconds_outside_tuned_loops() const;

  std::string mode;
  std::optional<int> rank;
  int ranks = 1;
  double seconds = 0;
  /// The costliest comes first.
  std::vector<LoopProfile> loops;
  std::vector<std::string> hints;
};

// Both throw a StoreError in the name of `path`.
std::string profile_json(const Profile &profile, const std::string &path);
Profile parse_profile(std::string_view content, const std::string &path);

} // namespace apollo::runtime
