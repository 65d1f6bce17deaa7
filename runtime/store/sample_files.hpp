// Samples as CSV. Every failure is a StoreError.
#pragma once

#include "store/error.hpp"
#include "store/sample_table.hpp"
#include "store/text.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace apollo::runtime {

inline constexpr Format samples_format{"apollo-samples", 1};
inline constexpr std::uint64_t most_sample_file_bytes = std::uint64_t{8} << 30U;
/// Of all files together: rows, times one more than the feature columns.
inline constexpr std::uint64_t most_sample_cells = 500'000'000;

/// The columns that every file has, in the order in which they are written.
inline constexpr std::array<std::string_view, 13> fixed_column_names = {
    "format",    "machine",     "mode",        "kernel",
    "body_hash", "location",    "func",        "default_variant",
    "variant",   "num_indices", "nanoseconds", "launches",
    "elapsed_ns"};

/// `FOLDER/samples-HOST-PID-RANDOM.csv`, another at each call.
std::string new_samples_path(const std::string &folder);

/// Replaces the file atomically.
void write_samples(const SampleTable &table, const std::string &path);

// The rest is in the library apollo-sample-reader, which only the tools link.

/// The `*.csv` files of a folder, by name, but for hidden ones. If `path` is
/// no folder, just itself.
std::vector<std::string> find_sample_files(const std::string &path);

using ReadProgress =
    std::function<void(std::uint64_t bytes_read, std::uint64_t bytes_in_all)>;

/// Merges files, keeping the order of their rows. Each file is one run, or one
/// for each machine and mode that it names.
SampleTable read_samples(const std::vector<std::string> &paths,
                         const ReadProgress &progress = {});

} // namespace apollo::runtime
