// The OMPT tool that follows launches, their threads, and transfers.
//
// LLVM's host device shares the host's address space, so a kernel that follows
// an unmapped pointer still computes the right answer. This library, preloaded,
// makes that device as unforgiving as a discrete GPU: see
// docs/guides/checking.md.
#include "check/common/interface.hpp"
#include "check/strict/arena.hpp"
#include "check/strict/heap_protection.hpp"
#include "check/strict/violation.hpp"

#include <omp-tools.h>
#include <unistd.h>

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace apollo::strict {
namespace {

std::atomic<std::uint64_t> launches{0};
std::atomic<std::uint64_t> bytes_to_device{0};
std::atomic<std::uint64_t> bytes_from_device{0};
KernelNamer *kernel_namer = nullptr;

thread_local const void *open_construct = nullptr;

LaunchSite current_site() {
  return {kernel_namer != nullptr ? kernel_namer() : nullptr, open_construct};
}

void on_device(int, const char *type, ompt_device_t *, ompt_function_lookup_t,
               const char *) {
  if (std::string_view(type) != "generic-64bit")
    refuse("it offloads to a GPU; rebuild it with --apollo-offload=host");
}

void on_construct(ompt_target_t, ompt_scope_endpoint_t endpoint, int,
                  ompt_data_t *, ompt_data_t *, ompt_data_t *,
                  const void *return_address) {
  open_construct = endpoint == ompt_scope_begin ? return_address : nullptr;
}

void on_launch(ompt_scope_endpoint_t endpoint, ompt_data_t *, ompt_id_t *,
               unsigned) {
  if (endpoint == ompt_scope_end)
    return end_kernel();
  ++launches;
  thread_local LaunchSite launched;
  launched = current_site();
  begin_kernel(launched);
}

/// Teams, too, begin so. Their threads belong to the same kernel as this one.
void on_parallel(ompt_data_t *, const ompt_frame_t *, ompt_data_t *region,
                 unsigned, int, const void *) {
  region->ptr = current_kernel();
}

void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *region,
                      ompt_data_t *task, unsigned, unsigned, int) {
  if (endpoint == ompt_scope_end)
    return set_current_kernel(static_cast<LaunchSite *>(task->ptr));
  task->ptr = current_kernel();
  // libomp loses the data of a league of one team, which stays on its thread.
  const bool is_marked = region != nullptr && region->ptr != nullptr;
  set_current_kernel(
      static_cast<LaunchSite *>(is_marked ? region->ptr : task->ptr));
}

void check_host_range(const void *pointer, std::size_t size) {
  if (size == 0 || !arena.contains(pointer))
    return;
  const HeapBlock block = arena.block_around(pointer);
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(pointer) -
                                reinterpret_cast<std::uintptr_t>(block.begin);
  if (!block.is_live || offset > block.size || size > block.size - offset)
    report_transfer(current_site(), pointer, size);
}

void on_data(ompt_scope_endpoint_t endpoint, ompt_data_t *, ompt_data_t *,
             ompt_id_t *, ompt_target_data_op_t operation, void *source, int,
             void *destination, int, std::size_t size, const void *) {
  if (endpoint == ompt_scope_end) {
    // A value that was never sent then reads as a NaN, or as -1.
    if (operation == ompt_target_data_alloc && destination != nullptr)
      std::memset(destination, 0xFF, size);
  } else if (operation == ompt_target_data_transfer_to_device) {
    check_host_range(source, size);
    bytes_to_device += size;
  } else if (operation == ompt_target_data_transfer_from_device) {
    check_host_range(destination, size);
    bytes_from_device += size;
  }
}

int register_callbacks(ompt_function_lookup_t lookup, int, ompt_data_t *) {
  const auto on = [&](ompt_callbacks_t event, auto *callback) {
    reinterpret_cast<ompt_set_callback_t>(lookup("ompt_set_callback"))(
        event, reinterpret_cast<ompt_callback_t>(callback));
  };
  on(ompt_callback_device_initialize, on_device);
  on(ompt_callback_target_emi, on_construct);
  on(ompt_callback_target_submit_emi, on_launch);
  on(ompt_callback_target_data_op_emi, on_data);
  on(ompt_callback_parallel_begin, on_parallel);
  on(ompt_callback_implicit_task, on_implicit_task);
  return 1;
}

/// Preloaded without APOLLO_CHECK, as in tests, it leaves the tuner its choices
/// and says what came of them.
[[gnu::destructor]] void print_counts() {
  if (kernel_namer == nullptr)
    dprintf(STDERR_FILENO,
            "strict-device: launches=%" PRIu64 " to=%" PRIu64 " from=%" PRIu64
            "\n",
            launches.load(), bytes_to_device.load(), bytes_from_device.load());
}

} // namespace

extern "C" {

[[gnu::visibility("default")]] ompt_start_tool_result_t *
ompt_start_tool(unsigned, const char *) {
  start_protection();
  static ompt_start_tool_result_t tool{
      register_callbacks, [](ompt_data_t *) {}, {}};
  return &tool;
}

[[gnu::visibility("default")]] const Attachment *
apollo_strict_attach_v1(KernelNamer *namer) {
  start_protection();
  kernel_namer = namer;
  static const Attachment attachment{[] { return launches.load(); },
                                     smallest_watched_block(),
                                     [] { return bytes_to_device.load(); },
                                     [] { return bytes_from_device.load(); }};
  return &attachment;
}
static_assert(std::is_same_v<decltype(apollo_strict_attach_v1), Attach>);

} // extern "C"
} // namespace apollo::strict
