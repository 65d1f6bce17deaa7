// RAJA's loops, which <apollo/raja.hpp> routes to their plans.
#pragma once

#include "FrontEnd/FrontEnd.h"

#include <memory>

namespace apollo {

std::unique_ptr<FrontEnd> createRajaFrontEnd(const FrontEndOptions &Options);

} // namespace apollo
