// From samples to findings.
#pragma once

#include "report/findings.hpp"
#include "store/model.hpp"
#include "train/dataset.hpp"

#include <optional>

namespace apollo::tune {

/// Without a model, fits a tree to each kernel. Shows progress.
Findings analyse(const Dataset &dataset, std::optional<runtime::Model> model);

} // namespace apollo::tune
