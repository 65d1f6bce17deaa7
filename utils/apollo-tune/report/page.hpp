// The report as one HTML page that needs nothing else.
#pragma once

#include "report/findings.hpp"

#include <string>

namespace apollo::tune {

std::string report_page(const Findings &findings);

} // namespace apollo::tune
