#include "machine.hpp"

#include <cstdio>
#include <cstdlib>
#include <regex>
#include <sstream>

namespace emulated_gpu {
namespace {

std::string variable(const char *name, const char *otherwise) {
  const char *text = std::getenv(name);
  return text != nullptr ? text : otherwise;
}

std::vector<std::string> items_of(const std::string &list) {
  std::vector<std::string> items;
  std::istringstream text(list);
  for (std::string item; std::getline(text, item, ',');)
    items.push_back(item);
  return items;
}

struct PlannedFailure {
  std::string call;
  Status status;
  long nth; ///< Zero for every call.
  long seen = 0;
};

std::vector<PlannedFailure> planned_failures() {
  std::vector<PlannedFailure> failures;
  for (const std::string &item : items_of(variable("EMULATED_GPU_FAIL", ""))) {
    std::smatch parts;
    if (!std::regex_match(item, parts, std::regex(R"((\w+)=(\d+)(@(\d+))?)")))
      fail("EMULATED_GPU_FAIL has '" + item + "', not CALL=STATUS[@N]");
    failures.push_back({parts[1], static_cast<Status>(std::stoi(parts[2])),
                        parts[4].matched ? std::stol(parts[4]) : 0});
  }
  return failures;
}

[[gnu::destructor]] void report() {
  std::fprintf(stderr,
               "emulated-gpu: launches=%lu to=%lu from=%lu copies=%lu "
               "allocations=%lu waits=%lu contexts=%lu device-mallocs=%lu "
               "pinned-bytes=%lu calls=%lu\n",
               counts.launches, counts.to, counts.from, counts.copies,
               counts.allocations, counts.waits, counts.contexts,
               counts.device_mallocs, counts.pinned_bytes, counts.calls);
}

} // namespace

Counts counts;

// State is never destroyed, because libomptarget calls the driver at exit.
const Machine &machine() {
  static const Machine &known = *[] {
    auto *read =
        new Machine{{},
                    std::stoull(variable("EMULATED_GPU_MEMORY", "80000000000")),
                    variable("EMULATED_GPU_PAGEABLE", "0") != "0",
                    1e9 * std::stod(variable("EMULATED_GPU_GBS", "0"))};
    for (const std::string &gpu : items_of(variable("EMULATED_GPUS", "90")))
      read->architectures.push_back(std::stoi(gpu));
    return read;
  }();
  return known;
}

Status planned_status(std::string_view call) {
  static auto &failures = *new auto(planned_failures());
  ++counts.calls;
  call = call.substr(0, call.find("_v2"));
  for (PlannedFailure &failure : failures)
    if ((failure.call == call || failure.call == "any") &&
        (failure.nth == 0 || ++failure.seen == failure.nth))
      return failure.status;
  return success;
}

void fail(const std::string &message) {
  std::fprintf(stderr, "emulated-gpu: error: %s\n", message.c_str());
  std::abort();
}

/// For a program that counts each of its launches.
EXPORT const Counts *emulated_gpu_counts() { return &counts; }

} // namespace emulated_gpu
