// A form is one way to write the kernels, with its way to keep their data.
#pragma once

#include "kernels.hpp"

#include <memory>
#include <string>

namespace suite {

/// While it lives, some arrays of a problem, and so of all smaller ones, are
/// where a form's kernels want them. This base leaves them on the host.
class Storage {
public:
  Storage() = default;
  Storage(const Storage &) = delete;
  Storage &operator=(const Storage &) = delete;
  virtual ~Storage() = default;

  /// The problem as the form's kernels take it.
  virtual Problem view(const Problem &problem) const { return problem; }
  /// Returns when all launches have ended.
  virtual void wait() const {}
  /// Call it before the host reads or writes these outputs.
  virtual void to_host(const Problem &, ArraySet) const {}
  /// Call it after the host wrote them.
  virtual void host_changed(const Problem &, ArraySet) const {}
};

using Store = std::unique_ptr<Storage> (*)(const Problem &, ArraySet);

struct Form {
  std::string name;
  /// Why it cannot run in this program on this machine. Empty if it can.
  std::string obstacle;
  Loops loops;
  Store store;
  bool is_tuned = false;
};

const std::vector<Form> &all_forms();

std::unique_ptr<Storage> store_on_host(const Problem &, ArraySet);
/// Whether target regions run anywhere but on the host.
bool has_device();

Loops serial_loops();
Loops openmp_loops();
Loops apollo_tuned_loops();
Loops apollo_serial_loops();
Loops apollo_threads_loops();
std::unique_ptr<Storage> store_resident(const Problem &, ArraySet);

// Weak, because only a program with an offload target has them.
[[gnu::weak]] bool target_leaves_host();
[[gnu::weak]] Loops apollo_gpu_loops();
[[gnu::weak]] Loops target_loops();
[[gnu::weak]] Loops target_one_team_loops();
[[gnu::weak]] std::unique_ptr<Storage> store_mapped(const Problem &, ArraySet);
[[gnu::weak]] Form cuda_form();

} // namespace suite
