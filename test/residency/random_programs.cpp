// Each seed stands for a program that mixes kernels with host reads and writes,
// reallocation, threads and file I/O. `app FIRST COUNT` runs other seeds.
// RUN: %{heap-case} %s
// EVERY-VARIANT
// LAUNCHES: 300
#include "case.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <thread>

namespace {

using Value = unsigned;

struct Array {
  Value *data = nullptr;
  int size = 0;
};

/// Two parts of one size, in different arrays.
struct Parts {
  Value *to;
  Value *from;
  int size;
};

class Program {
public:
  Program(unsigned seed, FILE *file) : random(seed), file(file) {
    for (Array &array : arrays)
      renew(array);
    for (int steps = 20 + below(40); steps > 0; --steps)
      step();
    for (const Array &array : arrays) {
      read(array.data, array.size, 1);
      std::free(array.data);
    }
    std::printf("%u: %08x\n", seed, hash);
  }

private:
  int below(int limit) { return static_cast<int>(random() % limit); }
  /// From under the smallest tracked block to a dozen pages.
  int any_size() { return 300 + below(below(3) == 0 ? 12000 : 3000); }

  void read(const Value *from, int size, int stride) {
    for (int i = 0; i < size; i += stride)
      hash = (hash * 31) + from[i];
  }

  void renew(Array &array) {
    std::free(array.data);
    const int size = array.size = any_size();
    const int kind = below(3);
    auto *x = array.data =
        static_cast<Value *>(kind == 0 ? std::calloc(size, sizeof(Value))
                                       : std::malloc(size * sizeof(Value)));
    const Value start = random();
    if (kind == 1)
      forall<auto_exec>(0, size, [=](int i) { x[i] = start + i; });
    else if (kind == 2)
      std::fill_n(x, size, start);
  }

  void resize(Array &array) {
    const int size = any_size();
    void *moved = std::realloc(array.data, size * sizeof(Value));
    if (moved == nullptr)
      std::abort();
    array.data = static_cast<Value *>(moved);
    if (size > array.size)
      std::fill(array.data + array.size, array.data + size, 7);
    array.size = size;
  }

  Parts any_parts() {
    const int first = below(arrays.size());
    const Array &to = arrays[first];
    const Array &from =
        arrays[(first + 1 + below(arrays.size() - 1)) % arrays.size()];
    const int most = std::min(to.size, from.size);
    const int size = below(3) == 0 ? most : 1 + below(most);
    Value *start = to.data + below(to.size - size + 1);
    return {start, from.data + below(from.size - size + 1), size};
  }

  static Value launch(int kind, Parts parts) {
    Value *y = parts.to;
    const Value *x = parts.from;
    const int n = parts.size;
    const ReduceSum<Value> sum(0);
    if (kind == 0)
      forall<auto_exec>(0, n, [=](int i) { y[i] = x[i] + 1; });
    else if (kind == 1)
      forall<auto_exec>(1, n, [=](int i) { y[i] += x[i] ^ x[i - 1]; });
    else if (kind == 2)
      forall<auto_exec>(0, n / 3, [=](long i) { y[3 * i] = x[i] * 5; });
    else if (kind == 3)
      forall<auto_exec>(0, n, [=](int i) { y[i] += x[x[i] % n]; });
    else if (kind == 4)
      forall<auto_exec>(0, n, [=](int i) { sum += x[i] * y[i]; });
    else if (kind == 5)
      forall<cpu_parallel_exec>(0, n, [=](int i) { y[i] -= x[i]; });
    else
      forall<auto_exec>(0, n, [=](int i) {
        if (x[i] % 3 == 0)
          y[i] = i;
      });
    return sum.get();
  }

  /// Each takes half of the parts, and they meet within a page.
  void on_two_threads(Parts parts) {
    const int half = parts.size / 2;
    const Parts upper{parts.to + half, parts.from + half, parts.size - half};
    const int kind = below(10);
    std::thread other([=] {
      if (kind < 7)
        launch(kind, upper);
      else
        std::reverse_copy(upper.from, upper.from + upper.size, upper.to);
    });
    hash += launch(below(7), {parts.to, parts.from, half});
    other.join();
  }

  void through_file(Parts parts) {
    const std::size_t bytes = parts.size * sizeof(Value);
    if (below(2) == 0) {
      hash += pwrite(fileno(file), parts.from, bytes, 0);
      hash += pread(fileno(file), parts.to, bytes, 0);
      return;
    }
    std::fseek(file, 0, SEEK_SET);
    hash += std::fwrite(parts.from, 1, bytes, file);
    std::fseek(file, 0, SEEK_SET);
    hash += std::fread(parts.to, 1, bytes, file);
    std::fflush(file);
  }

  void step() {
    const Parts parts = any_parts();
    switch (const int kind = below(18)) {
    case 0:
      return renew(arrays[below(arrays.size())]);
    case 1:
      return resize(arrays[below(arrays.size())]);
    case 2:
      return read(parts.from, parts.size, 1 + below(2000));
    case 3:
      parts.to[0] += parts.from[parts.size - 1];
      return;
    case 4:
      std::memcpy(parts.to, parts.from, parts.size * sizeof(Value));
      return;
    case 5:
      return through_file(parts);
    case 6:
    case 7:
      return on_two_threads(parts);
    default:
      hash += launch(kind % 7, parts);
    }
  }

  std::mt19937 random;
  FILE *file;
  std::array<Array, 4> arrays;
  Value hash = 0;
};

} // namespace

int main(int argc, char **argv) {
  const unsigned first = argc > 2 ? std::stoul(argv[1]) : 0;
  const unsigned count = argc > 2 ? std::stoul(argv[2]) : 20;
  FILE *file = std::tmpfile();
  for (unsigned seed = first; seed < first + count; ++seed)
    const Program program(seed, file);
}
