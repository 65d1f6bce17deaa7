// The loops that a portability library reports, whoever compiled them.
#pragma once

namespace apollo::runtime {

/// Has the libraries start to report.
void prepare_libraries_for_residents();

} // namespace apollo::runtime
