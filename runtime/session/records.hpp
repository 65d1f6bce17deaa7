// Translates between what a tuner has found and the records of a history.
#pragma once

#include "session/tunable.hpp"
#include "tuning/record.hpp"
#include "tuning/size_tuner.hpp"

#include <cstdint>
#include <optional>

namespace apollo::runtime {

Problem problem_of(const Tunable &tunable, std::uint64_t size);
Record record_of(const Tunable &tunable, const Finding &finding);
/// Nothing if the record is of another context, or its winner is gone.
std::optional<Finding> finding_of(const Tunable &tunable, const Record &record);

} // namespace apollo::runtime
