// APOLLO_CHECK=results.
#pragma once

namespace apollo::runtime {

/// Before each launch in a sample, every variant is compared with the serial
/// loop on a copy of the data. After it, so are the launch's own results.
void start_result_check();

} // namespace apollo::runtime
