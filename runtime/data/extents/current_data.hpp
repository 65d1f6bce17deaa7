// Reads values on the host from wherever their current copy is.
#pragma once

#include "device/mappings.hpp"

#include <apollo/detail/footprint.hpp>

#include <vector>

namespace apollo::runtime {

enum class Content : bool { numbers, pointer };

/// `mapped` are the mappings that overlap `bytes`. False if an unchecked
/// address cannot be read.
bool read_current(void *into, ByteRange bytes, Content content,
                  detail::Address address, std::vector<Mapping> mapped);

} // namespace apollo::runtime
