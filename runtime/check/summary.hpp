#pragma once

#include "check/common/interface.hpp"

namespace apollo::runtime {

/// Says what was checked and what was not. A program that would have succeeded
/// with nothing checked fails instead.
void summarise_at_exit(const strict::Attachment &device);

} // namespace apollo::runtime
