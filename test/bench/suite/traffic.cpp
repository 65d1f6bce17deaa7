#include "commands.hpp"
#include "outputs.hpp"
#include "pool.hpp"

#include "check/common/interface.hpp"
#include "support/emulated_gpu/machine.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace suite {
namespace {

Traffic traffic_so_far() {
  using emulated_gpu::Counts;
  if (void *counter = dlsym(RTLD_DEFAULT, "emulated_gpu_counts")) {
    const Counts &counts = *reinterpret_cast<Counts *(*)()>(counter)();
    return {counts.launches, counts.to,          counts.from,
            counts.copies,   counts.allocations, counts.waits};
  }
  using namespace apollo::strict;
  auto *attach = reinterpret_cast<Attach *>(dlsym(RTLD_DEFAULT, attach_symbol));
  if (attach == nullptr)
    throw std::runtime_error(std::string("counting needs LD_PRELOAD=") +
                             library_name);
  const Attachment &device = *attach(nullptr);
  return {device.launches(), device.bytes_to_device(),
          device.bytes_from_device()};
}

} // namespace

Traffic count_traffic(const Kernel &kernel, int size, const Form &form,
                      Store store) {
  const Pool pool(size, kernel.arrays);
  Problem problem = pool.problem(size);
  const Reference reference(kernel, *find_loop(serial_loops(), kernel),
                            problem);
  const Loop &loop = *find_loop(form.loops, kernel);
  const auto storage = store(problem, kernel.arrays);
  reference.verify(form.name, launch_afresh(kernel, loop, *storage, problem));

  const Traffic before = traffic_so_far();
  loop.launch(problem);
  const Traffic after = traffic_so_far();
  if (after.launches == before.launches)
    throw std::runtime_error("the device saw no launch of " +
                             std::string(kernel.name) + " in the form " +
                             form.name +
                             "; tuned forms need APOLLO_VARIANT=offload");
  return {after.launches - before.launches,
          after.to_device - before.to_device,
          after.from_device - before.from_device,
          after.copies - before.copies,
          after.allocations - before.allocations,
          after.waits - before.waits};
}

} // namespace suite
