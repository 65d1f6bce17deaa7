// Stands between the application and the libomptarget entry points that change
// what is mapped, register images or launch kernels. The signatures are those
// of LLVM 19 and 22.
#include "device/cuda/device_memory.hpp"
#include "device/cuda/node.hpp"
#include "device/device.hpp"
#include "device/loader/libomptarget.hpp"
#include "device/loader/offload_binary.hpp"
#include "device/mappings.hpp"
#include "device/missing_kernels.hpp"
#include "device/tracking.hpp"
#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "support/messages.hpp"
#include "support/watch.hpp"

#include <apollo/detail/interface.hpp>

#include <omp.h>

#include <cstdint>
#include <string>
#include <vector>

namespace apollo::runtime {
namespace {

/// Calls the function of libomptarget that `Wrapper` hides.
template <auto Wrapper, class... Arguments>
auto forward(const char *name, Arguments... arguments) {
  static const auto real =
      reinterpret_cast<decltype(Wrapper)>(find_in_libomptarget(name));
  if (real == nullptr)
    fail(std::string("the program calls ") + name +
         ", but has not loaded " APOLLO_LIBOMPTARGET_SONAME);
  return real(arguments...);
}

int number_of(std::int64_t device) {
  return device < 0 ? omp_get_default_device() : static_cast<int>(device);
}

/// The start of libomptarget's KernelArgsTy.
struct KernelArguments {
  std::uint32_t version;
  std::int32_t count;
  void **bases;
  void **pointers;
  std::int64_t *sizes;
};

/// Lives for one data directive, and then brings the list up to date.
class DataDirective {
public:
  enum class Kind : bool { enter, exit };

  DataDirective(Kind kind, std::int64_t device, std::int32_t count,
                void **pointers, const std::int64_t *sizes,
                const std::int64_t *types)
      : kind(kind), device(number_of(device)) {
    if (kind == Kind::enter && heap::is_in_use())
      prepare_for_own_maps(this->device, count, pointers, sizes);
    for (std::int32_t i = 0; i < count; ++i)
      mention(pointers[i], sizes[i], types[i]);
    current = this;
  }
  DataDirective(const DataDirective &) = delete;
  DataDirective &operator=(const DataDirective &) = delete;

  ~DataDirective() {
    current = nullptr;
    for (const ByteRange bytes : mentioned) {
      if (kind == Kind::enter)
        mappings().add(device, bytes);
      else
        mappings().prune(bytes);
    }
  }

  void mention(void *pointer, std::int64_t size, std::int64_t type) {
    // With this, LLVM 22 only attaches a pointer, whose size it gives.
    constexpr std::int64_t attach = 0x4000;
    if ((type & attach) != 0)
      return;
    mentioned.push_back(ByteRange::at(pointer, static_cast<std::size_t>(size)));
    if (kind == Kind::enter)
      mappings().prune(mentioned.back());
  }

  /// For the parts that a `declare mapper` adds.
  static inline thread_local DataDirective *current = nullptr;

private:
  Kind kind;
  int device;
  std::vector<ByteRange> mentioned;
};

} // namespace
} // namespace apollo::runtime

using namespace apollo::runtime;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

// The nowait forms declare four more parameters, which libomptarget ignores.
#define APOLLO_WRAP_DIRECTIVE(name, kind)                                      \
  APOLLO_EXPORT void name(void *location, std::int64_t device,                 \
                          std::int32_t count, void **bases, void **pointers,   \
                          std::int64_t *sizes, std::int64_t *types,            \
                          void **names, void **mappers) {                      \
    const DataDirective directive(DataDirective::Kind::kind, device, count,    \
                                  pointers, sizes, types);                     \
    forward<&(name)>(#name, location, device, count, bases, pointers, sizes,   \
                     types, names, mappers);                                   \
  }
APOLLO_WRAP_DIRECTIVE(__tgt_target_data_begin_mapper, enter)
APOLLO_WRAP_DIRECTIVE(__tgt_target_data_begin_nowait_mapper, enter)
APOLLO_WRAP_DIRECTIVE(__tgt_target_data_end_mapper, exit)
APOLLO_WRAP_DIRECTIVE(__tgt_target_data_end_nowait_mapper, exit)
#undef APOLLO_WRAP_DIRECTIVE

APOLLO_EXPORT void __tgt_push_mapper_component(void *handle, void *base,
                                               void *pointer, std::int64_t size,
                                               std::int64_t type, void *name) {
  heap::keep_on_host(ByteRange::at(pointer, static_cast<std::size_t>(size)));
  if (DataDirective::current != nullptr)
    DataDirective::current->mention(pointer, size, type);
  forward<&__tgt_push_mapper_component>(__func__, handle, base, pointer, size,
                                        type, name);
}

APOLLO_EXPORT void __tgt_register_lib(void *descriptor) {
  bool is_registered = false;
  for (const BinaryDescriptor *part :
       loadable_parts(*static_cast<const BinaryDescriptor *>(descriptor))) {
    const OffloadBinary &binary = add_offload_binary(descriptor, *part);
    is_registered |= cuda::register_binary(binary, [&, name = __func__] {
      forward<&__tgt_register_lib>(name, const_cast<BinaryDescriptor *>(part));
    });
    for (const ByteRange variable : binary.variables)
      mappings().add(Mappings::every_device, variable);
  }
  // libomptarget must be running all the same, when the binary unregisters.
  if (!is_registered)
    libomptarget()->start();
  if (cuda::has_gpus() && cuda::may_allocate_device_memory(descriptor))
    mappings().expect_cuda_memory();
  watch(apollo::detail::watch_atomics, true);
  consider_tracking(descriptor);
}

APOLLO_EXPORT int __tgt_target_kernel(void *location, std::int64_t device,
                                      std::int32_t teams, std::int32_t threads,
                                      void *region, void *arguments) {
  if (skips_missing_kernel(static_cast<int>(device), region))
    return 0; // Any other result would run the region on the host.
  if (const auto *maps = static_cast<KernelArguments *>(arguments);
      heap::is_in_use() && !Device::is_launching)
    prepare_for_own_maps(number_of(device), maps->count, maps->pointers,
                         maps->sizes);
  return forward<&__tgt_target_kernel>(__func__, location, device, teams,
                                       threads, region, arguments);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
APOLLO_EXPORT void *omp_target_alloc(std::size_t size, int device) {
  make_room_for(device, size);
  void *memory = forward<&omp_target_alloc>(__func__, size, device);
  if (memory != nullptr && libomptarget()->is_device(device))
    mappings().add_device_memory(device, ByteRange::at(memory, size));
  return memory;
}

APOLLO_EXPORT void omp_target_free(void *memory, int device) {
  mappings().remove_device_memory(device,
                                  reinterpret_cast<std::uintptr_t>(memory));
  forward<&omp_target_free>(__func__, memory, device);
}

APOLLO_EXPORT int omp_target_memcpy(void *to, const void *from,
                                    std::size_t size, std::size_t to_offset,
                                    std::size_t from_offset, int to_device,
                                    int from_device) {
  const heap::Hold written(
      ByteRange::at(static_cast<char *>(to) + to_offset, size),
      heap::Intent::write);
  const heap::Hold read(
      ByteRange::at(static_cast<const char *>(from) + from_offset, size),
      heap::Intent::read);
  return forward<&omp_target_memcpy>(__func__, to, from, size, to_offset,
                                     from_offset, to_device, from_device);
}

APOLLO_EXPORT int omp_target_associate_ptr(const void *host,
                                           const void *pointer,
                                           std::size_t size, std::size_t offset,
                                           int device) {
  heap::keep_on_host(ByteRange::at(host, size));
  const int status = forward<&omp_target_associate_ptr>(__func__, host, pointer,
                                                        size, offset, device);
  if (status == 0)
    mappings().add(device, ByteRange::at(host, size));
  return status;
}

APOLLO_EXPORT int omp_target_disassociate_ptr(const void *host, int device) {
  const int status =
      forward<&omp_target_disassociate_ptr>(__func__, host, device);
  mappings().prune(ByteRange::at(host, 1));
  return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
