// What `apollo-tune train` prints.
#pragma once

#include "train/training.hpp"

#include <iosfwd>

namespace apollo::tune {

void print_summary(std::ostream &out, const Dataset &dataset,
                   const Training &training, bool leaves_one_out);

} // namespace apollo::tune
