#include "device/tracking.hpp"

#include "device/cuda/device_memory.hpp"
#include "device/device.hpp"
#include "device/loader/link_order.hpp"
#include "device/loader/loaded_objects.hpp"
#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "heap/page_guard.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"
#include "support/modules.hpp"
#include "support/program_headers.hpp"
#include "support/scope_exit.hpp"
#include "support/settings.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <sys/auxv.h>

#include <string>
#include <utility>
#include <vector>

namespace apollo::runtime {
namespace {

void warn_of_no_tracking(const std::string &reason) {
  warn("APOLLO_RESIDENCY=auto copies arrays at each launch, because " + reason);
}

/// Whether malloc leads to the runtime's, and that to the C library's.
bool has_usual_allocator() {
  const link_map *libc =
      object_around(reinterpret_cast<const void *>(&gnu_get_libc_version));
  const link_map *runtime =
      object_around(reinterpret_cast<const void *>(&consider_tracking));
  return object_around(dlsym(RTLD_NEXT, "malloc")) == libc &&
         object_around(global_symbol("malloc_usable_size")) == runtime &&
         object_around(global_symbol("free")) != libc;
}

/// These use memory without a fault, and their calls are not wrapped.
std::string why_unseen_accesses(const void *code) {
  if (cuda::may_allocate_device_memory(code))
    return "the program calls CUDA itself";
  for (const link_map *object :
       {object_around(to_pointer(getauxval(AT_ENTRY))), object_around(code)})
    for (const char *name :
         {"io_uring_", "io_submit", "aio_read", "aio_write", "lio_listio",
          "process_vm_", "vmsplice", "sendmmsg", "recvmmsg", "_Fork",
          "closefrom", "close_range", "execl", "mq_open", "msgget",
          "omp_target_memcpy_"})
      if (object != nullptr && names_symbol(*object, name))
        return std::string("the program uses ") + name;
  return "";
}

/// A device or a card would go on using a page that has been dropped, and a
/// driver would fault with its locks held.
std::string why_direct_accesses() {
  std::vector<const void *> objects;
  find_loaded_object([&](const dl_phdr_info &file) {
    objects.push_back(file.dlpi_phdr);
    return false;
  });
  for (const void *address : objects)
    if (const link_map *object = object_around(address);
        object != nullptr && !is_system_code(address))
      for (const char *name :
           {"cudaMemcpy", "cuMemcpy", "hipMemcpy", "HostRegister", "ibv_reg_mr",
            "fi_fabric", "ucp_mem_map", "io_uring_register"})
        if (names_symbol(*object, name))
          return (*object->l_name != '\0' ? object->l_name : "the program") +
                 std::string(" uses ") + name;
  return "";
}

std::atomic<bool> has_stopped{false};

void stop_tracking(const std::string &obstacle) {
  if (obstacle.empty() || has_stopped.exchange(true))
    return;
  warn_of_no_tracking(obstacle);
  if (heap::is_in_use())
    heap::keep_all_on_host();
}

/// One that passes calls on through dlsym would miss our wrappers.
std::string why_bypassed_wrappers() {
  for (const char *name :
       {"read", "write", "pread", "pwrite", "pread64", "pwrite64", "readv",
        "writev", "preadv", "pwritev", "preadv64", "pwritev64", "preadv2",
        "pwritev2", "preadv64v2", "pwritev64v2", "send", "recv"})
    if (global_symbol(name) != dlsym(RTLD_NEXT, name))
      return std::string("the program or a library before libapollo defines ") +
             name;
  return "";
}

std::string why_no_heap() {
  if (!has_usual_allocator())
    return "the program's malloc is not the C library's, or it loads Apollo "
           "with dlopen";
  if (dlvsym(RTLD_NEXT, "open", "GLIBC_2.2.5") == nullptr)
    return "the C library is not glibc for x86-64";
  if (!wrappers_come_first())
    return "libomptarget comes before libapollo";
  if (std::string reason = why_bypassed_wrappers(); !reason.empty())
    return reason;
  if (std::string reason = heap::why_no_guards(); !reason.empty())
    return reason;
  return heap::reserve() ? "" : "the address space is limited (ulimit -v)";
}

} // namespace

void consider_tracking(const void *code) {
  static const bool is_wanted =
      residency_is_automatic() && times_are_real() && !offload_is_disabled();
  if (!is_wanted || has_stopped || libomptarget()->omp_get_num_devices() == 0)
    return;
  const auto kept_errno = preserve_errno();
  stop_tracking(why_unseen_accesses(code));
  if (!has_stopped && !heap::is_in_use())
    stop_tracking(why_no_heap());
}

void consider_new_libraries() {
  thread_local unsigned long long loads_seen = 0;
  if (const auto loads = count_loads();
      std::exchange(loads_seen, loads) != loads && !has_stopped)
    stop_tracking(why_direct_accesses());
}

bool may_guard_pages() {
  static const bool has_peers = is_one_of_several_ranks();
  if (sees_mpi_calls || !has_peers)
    return true;
  static std::atomic<bool> has_warned{false};
  if (!has_warned.exchange(true))
    warn_of_no_tracking(
        "this is a parallel job, and Apollo has seen no MPI_Init; link "
        "-lapollo before a shared Open MPI or MPICH");
  return false;
}

void prepare_for_own_maps(int device, std::int32_t count, void *const *pointers,
                          const std::int64_t *sizes) {
  std::size_t total = 0;
  for (std::int32_t i = 0; i < count; ++i) {
    const ByteRange bytes =
        ByteRange::at(pointers[i], static_cast<std::size_t>(sizes[i]));
    heap::keep_on_host(bytes);
    if (mappings().find(bytes).empty())
      total += bytes.size();
  }
  make_room_for(device, total);
}

// An eviction inside libomptarget's allocation would wait for its locks.
void make_room_for(int device, std::size_t size) try {
  if (size >= heap::smallest_block && evict_array.load() != nullptr)
    const DeviceBuffer trial(Device(device), ByteRange{0, size});
} catch (const OffloadFailure &) { // NOLINT(bugprone-empty-catch)
  // The application gets libomptarget's own answer.
}

} // namespace apollo::runtime
