// Eight kernels in CUDA, and how they keep their arrays on the GPU.
#include "form.hpp"
#include "formulas.hpp"

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <type_traits>

namespace suite {
namespace {

constexpr int block_size = 256, warp_size = 32;
/// Fills a large GPU, and leaves a reduction few atomic updates.
constexpr int most_reducing_blocks = 1024;

namespace device {

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void triad(int n, const double *a, const double *b, double *x) {
  if (const int i = thread_index(); i < n)
    x[i] = a[i] + scale * b[i];
}

__global__ void daxpy(int n, const double *a, double *x) {
  if (const int i = thread_index(); i < n)
    x[i] += scale * a[i];
}

__global__ void energy(int n, const double *a, const double *b, const double *c,
                       const double *d, double *x) {
  if (const int i = thread_index(); i < n)
    x[i] = updated_energy(a[i], b[i], c[i] - 1, d[i]);
}

__global__ void jacobi_2d(int width, int height, const double *a,
                          const double *b, double *x) {
  const int i = thread_index(), j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < width && j < height)
    x[j * width + i] = relaxed(a, b, i, j, width);
}

__global__ void hex_volume(int n, int side, const double *a, const double *b,
                           const double *c, double *x) {
  if (const int i = thread_index(); i < n)
    x[i] = element_volume(a, b, c, i, side);
}

__global__ void scatter(int n, const int *nearby, const double *a, double *x) {
  if (const int i = thread_index(); i < n)
    atomicAdd(&x[nearby[i]], a[i]);
}

__global__ void spmv(int n, const int *row_start, const int *column,
                     const double *entry, const double *a, double *x) {
  if (const int i = thread_index(); i < n) {
    double sum = 0;
    for (int k = row_start[i]; k < row_start[i + 1]; ++k)
      sum += entry[k] * a[column[k]];
    x[i] = sum;
  }
}

/// The first lane gets the sum. The whole warp must call it.
__device__ double warp_sum(double term) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    term += __shfl_down_sync(0xFFFFFFFFU, term, distance);
  return term;
}

__device__ double total;

__global__ void dot(int n, const double *a, const double *b) {
  constexpr int warps = block_size / warp_size;
  __shared__ double warp_sums[warps];
  double sum = 0;
  for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];

  const int warp = threadIdx.x / warp_size, lane = threadIdx.x % warp_size;
  sum = warp_sum(sum);
  if (lane == 0)
    warp_sums[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warp_sum(lane < warps ? warp_sums[lane] : 0);
    if (lane == 0)
      atomicAdd(&total, sum);
  }
}

} // namespace device

void require(cudaError_t status, const char *action) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA failed to ") + action + ": " +
                             cudaGetErrorString(status));
}

int blocks_for(int n) { return (n + block_size - 1) / block_size; }

/// Starts a thread for each iteration, and does not wait.
template <auto kernel, class... Arguments>
void start(int n, Arguments... arguments) {
  kernel<<<blocks_for(n), block_size>>>(n, arguments...);
  require(cudaGetLastError(), "launch a kernel");
}

void triad(Problem &p) { start<device::triad>(p.n, p.a, p.b, p.x); }
void daxpy(Problem &p) { start<device::daxpy>(p.n, p.a, p.x); }
void energy(Problem &p) { start<device::energy>(p.n, p.a, p.b, p.c, p.d, p.x); }
void jacobi_2d(Problem &p) {
  const dim3 block(warp_size, block_size / warp_size);
  const dim3 grid((p.width + block.x - 1) / block.x,
                  (p.height + block.y - 1) / block.y);
  device::jacobi_2d<<<grid, block>>>(p.width, p.height, p.a, p.b, p.x);
  require(cudaGetLastError(), "launch a kernel");
}
void hex_volume(Problem &p) {
  start<device::hex_volume>(p.n, p.side, p.a, p.b, p.c, p.x);
}
void scatter(Problem &p) { start<device::scatter>(p.n, p.nearby, p.a, p.x); }
void spmv(Problem &p) {
  start<device::spmv>(p.n, p.row_start, p.column, p.entry, p.a, p.x);
}

void dot(Problem &p) {
  static void *const total = [] {
    void *address = nullptr;
    require(cudaGetSymbolAddress(&address, device::total), "find the sum");
    return address;
  }();
  require(cudaMemsetAsync(total, 0, sizeof(double)), "clear the sum");
  const int blocks = std::min(blocks_for(p.n), most_reducing_blocks);
  device::dot<<<blocks, block_size>>>(p.n, p.a, p.b);
  require(cudaGetLastError(), "launch a kernel");
  require(cudaMemcpy(&p.reduced, total, sizeof(double), cudaMemcpyDeviceToHost),
          "fetch the sum");
}

struct FreeOnDevice {
  void operator()(void *memory) const {
    if (const cudaError_t status = cudaFree(memory); status != cudaSuccess)
      std::fprintf(stderr, "apollo-suite: warning: cudaFree failed: %s\n",
                   cudaGetErrorString(status));
  }
};

class CudaStorage : public Storage {
public:
  CudaStorage(const Problem &largest, ArraySet arrays) : stored(arrays) {
    for_each_array(largest, stored, [&](auto *data, int count) {
      void *memory = nullptr;
      require(cudaMalloc(&memory, count * sizeof(*data)), "allocate an array");
      copies[data].reset(memory);
      upload(data, count * sizeof(*data));
    });
  }

  Problem view(const Problem &problem) const override {
    Problem on_device = problem;
    for_each_array(on_device, stored, [&](auto *&data, int) {
      data = static_cast<std::decay_t<decltype(data)>>(copies.at(data).get());
    });
    return on_device;
  }

  void wait() const override {
    require(cudaDeviceSynchronize(), "run a kernel");
  }

  void to_host(const Problem &problem, ArraySet arrays) const override {
    for_each_output(problem, arrays, [&](auto *data, int count) {
      require(cudaMemcpy(data, copies.at(data).get(), count * sizeof(*data),
                         cudaMemcpyDeviceToHost),
              "fetch an array");
    });
  }

  void host_changed(const Problem &problem, ArraySet arrays) const override {
    for_each_output(problem, arrays, [&](auto *data, int count) {
      upload(data, count * sizeof(*data));
    });
  }

private:
  void upload(const void *data, std::size_t bytes) const {
    require(
        cudaMemcpy(copies.at(data).get(), data, bytes, cudaMemcpyHostToDevice),
        "send an array");
  }

  ArraySet stored;
  std::map<const void *, std::unique_ptr<void, FreeOnDevice>> copies;
};

std::unique_ptr<Storage> store_on_gpu(const Problem &largest, ArraySet arrays) {
  return std::make_unique<CudaStorage>(largest, arrays);
}

std::string obstacle() {
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices);
      status != cudaSuccess)
    return std::string("CUDA finds no GPU: ") + cudaGetErrorString(status);
  return devices == 0 ? "CUDA finds no GPU" : "";
}

} // namespace

Form cuda_form() {
  return {"cuda",
          obstacle(),
          {{"triad", triad},
           {"daxpy", daxpy},
           {"energy", energy},
           {"jacobi_2d", jacobi_2d},
           {"hex_volume", hex_volume},
           {"scatter", scatter},
           {"spmv", spmv},
           {"dot", dot}},
          store_on_gpu};
}

} // namespace suite
