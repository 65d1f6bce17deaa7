// In a file of its own, so that no analysis sees that the number is an address.
#include <cstdint>

#pragma omp declare target
double load(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return *reinterpret_cast<double *>(address);
}
#pragma omp end declare target
