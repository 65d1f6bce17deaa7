// A check keeps a record of each kernel, and says at exit what it has covered.
#pragma once

#include "check/common/errors.hpp"
#include "kernel/kernel_tuning.hpp"
#include "support/locked.hpp"

#include <unistd.h>

#include <deque>
#include <map>

namespace apollo::runtime {

inline std::string name_of(const KernelTuning &kernel) {
  return kernel.subject.location + " in " + kernel.subject.func;
}

/// The records never move. Both functions hold the lock during their calls.
template <class Record> class KernelRecords {
public:
  template <class Change>
  static auto update(const KernelTuning &kernel, Change change) {
    const Locked<KernelRecords> all;
    Record *&record = all->by_kernel[&kernel];
    if (record == nullptr)
      record = &all->in_launch_order.emplace_back();
    return change(*record);
  }

  template <class Visit> static void for_each(Visit visit) {
    const Locked<KernelRecords> all;
    for (const Record &record : all->in_launch_order)
      visit(record);
  }

private:
  std::deque<Record> in_launch_order;
  std::map<const KernelTuning *, Record *> by_kernel;
};

struct CheckTotals {
  void add_kernel(std::uint64_t checked_launches) {
    launches += checked_launches;
    checked_kernels += checked_launches != 0 ? 1 : 0;
    ++kernels;
  }
  std::string text() const {
    return counted(launches, "launch", "launches") + " of " +
           std::to_string(checked_kernels) + " of " +
           counted(kernels, "kernel", "kernels");
  }

  std::uint64_t launches = 0;
  std::uint64_t checked_kernels = 0;
  std::uint64_t kernels = 0;
};

/// Registered before main, it runs after all destructors and their kernels.
template <void Summarise(int status)> void summarise_at_exit() {
  static const pid_t process = getpid();
  const auto handler = [](int status, void * /*argument*/) {
    // A child of fork has inherited the counts.
    if (getpid() == process)
      Summarise(status);
  };
  on_exit(handler, nullptr);
}

} // namespace apollo::runtime
