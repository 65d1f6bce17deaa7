#pragma once

#include <cstdint>

namespace apollo {

/// What a file is compiled to offload to.
enum class Devices : std::uint8_t {
  None,
  HostOnly, ///< LLVM's x86-64 offload device.
  Gpu,      ///< At least one GPU.
};

} // namespace apollo
