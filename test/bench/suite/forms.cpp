#include "form.hpp"

namespace suite {
namespace {

Form device_form(const char *name, Loops (*loops)(), Store store) {
  if (loops == nullptr)
    return {name, "this program was built with no offload target", {}, store};
  return {name, has_device() ? "" : "OpenMP finds no device to offload to",
          loops(), store};
}

Form cuda_form_if_built() {
  if (&cuda_form == nullptr)
    return {"cuda", "this program was built without CUDA", {}, nullptr};
  return cuda_form();
}

} // namespace

const std::vector<Kernel> &all_kernels() {
  using namespace uses;
#define SUITE_KERNEL(name, arrays) {#name, arrays},
  static const std::vector<Kernel> kernels{SUITE_KERNELS(SUITE_KERNEL)};
  return kernels;
}

const Loop *find_loop(const Loops &loops, const Kernel &kernel) {
  for (const Loop &loop : loops)
    if (loop.kernel == kernel.name)
      return &loop;
  return nullptr;
}

std::unique_ptr<Storage> store_on_host(const Problem &, ArraySet) {
  return std::make_unique<Storage>();
}

bool has_device() {
  static const bool answer =
      &target_leaves_host != nullptr && target_leaves_host();
  return answer;
}

const std::vector<Form> &all_forms() {
  static const std::vector<Form> forms{
      {"serial", "", serial_loops(), store_on_host},
      {"openmp", "", openmp_loops(), store_on_host},
      device_form("target", target_loops, store_mapped),
      device_form("target-one-team", target_one_team_loops, store_mapped),
      cuda_form_if_built(),
      {"apollo", "", apollo_tuned_loops(),
       has_device() ? store_resident : store_on_host, /*is_tuned=*/true},
      {"apollo-serial", "", apollo_serial_loops(), store_on_host},
      {"apollo-threads", "", apollo_threads_loops(), store_on_host},
      device_form("apollo-gpu", apollo_gpu_loops, store_resident)};
  return forms;
}

} // namespace suite
