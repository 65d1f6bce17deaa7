// What a linked image says of itself: its kind of device, and its symbols.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <elf.h>

#include <optional>
#include <string_view>
#include <unordered_set>

namespace apollo::runtime {

/// 90 for sm_90. Nothing if the image is not for an NVIDIA GPU.
std::optional<int> cuda_architecture_of(ByteRange image);

class DeviceImage {
public:
  explicit DeviceImage(ByteRange bytes);

  bool is_for_amd_gpu() const { return machine == EM_AMDGPU; }
  bool is_for_cpu() const {
    return machine != EM_NONE && machine != EM_CUDA && !is_for_amd_gpu();
  }
  /// An image that is no ELF file, such as IR, is taken to define all.
  bool defines(std::string_view symbol) const {
    return machine == EM_NONE || symbols.count(symbol) != 0;
  }

  ByteRange bytes;

private:
  Elf64_Half machine = EM_NONE;
  std::unordered_set<std::string_view> symbols;
};

} // namespace apollo::runtime
