// Apollo's own loops, `apollo::forall`.
#pragma once

#include "FrontEnd/FrontEnd.h"

#include <memory>

namespace apollo {

std::unique_ptr<FrontEnd> createForallFrontEnd();

} // namespace apollo
