#include "harness.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

namespace fuzz {
namespace {

constexpr std::size_t page_size = 4096;
// Padding would hide a generator's out-of-bounds access from the sanitizer.
constexpr std::size_t smallest_block =
    __has_feature(address_sanitizer) ? 0 : 2 * page_size;
// As a subscript, this is far out of bounds.
constexpr int padding_byte = 0x55;
constexpr int last_round = 2;
// A multiple of every segment's stride, so a part is a subset of the whole.
constexpr long trimmed = 600;

struct Watched {
  char *block;
  char *elements;
  Element element;
  Contents contents;
};

std::vector<Watched> watched;
std::vector<void *> allocated;
std::uint64_t random_state, checksum;

long random_below(long limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return static_cast<long>((random_state >> 32) * limit >> 32);
}

/// The range widens in the last round, so a remembered extent is too small.
long random_index(long limit, int round) {
  if (round < last_round)
    return limit / 3 + random_below(limit / 3 + 1);
  const long choice = random_below(32);
  return choice < 2 ? choice * (limit - 1) : random_below(limit);
}

long value_at(long position, const Contents &contents, int round) {
  const long parameter = contents.parameter;
  const bool is_end = position == 0 || position == contents.count - 1;
  switch (contents.fill) {
  case Fill::indices:
    return random_index(parameter, round);
  case Fill::sentinels:
    return random_below(4) == 0 ? -1 : random_index(parameter, round);
  case Fill::ascending:
    return (contents.first + position) * parameter +
           (is_end ? 0 : random_below(parameter + 1));
  case Fill::flags:
    return is_end ? 0 : std::min(random_below(4), 1L);
  case Fill::permutation:
    return parameter + position;
  default:
    return random_below(parameter);
  }
}

void fill(const Watched &array, int round) {
  const long count = array.contents.count;
  std::vector<long> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (array.contents.fill == Fill::permutation)
    for (long i = 1; i < count; ++i)
      std::swap(order[i], order[random_below(i + 1)]);
  for (long i = 0; i < count; ++i)
    array.element.assign(array.elements + i * array.element.size,
                         value_at(order[i], array.contents, round));
}

void add_bytes(const void *bytes, std::size_t size) {
  for (std::size_t done = 0; done < size; done += sizeof(checksum)) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const char *>(bytes) + done,
                std::min(sizeof(word), size - done));
    checksum = (checksum ^ word) * 0x9E3779B97F4A7C15U;
    checksum ^= checksum >> 29;
  }
}

std::size_t bytes_of(Element element, const Contents &contents) {
  return padded(contents.count, element.size) * element.size;
}

void *allocate_bytes(std::size_t size) {
  // The strict device guards whole pages, so small blocks start on one.
  const std::size_t alignment =
      size < smallest_block + page_size ? page_size : alignof(std::max_align_t);
  void *block = nullptr;
  if (posix_memalign(&block, alignment, size) != 0)
    std::abort();
  allocated.push_back(block);
  return block;
}

void *watch_at(void *block, std::size_t skipped, Element element,
               const Contents &contents) {
  std::memset(block, padding_byte, bytes_of(element, contents));
  char *elements = static_cast<char *>(block) + skipped;
  watched.push_back({static_cast<char *>(block), elements, element, contents});
  // In integers, because the origin may lie outside the block.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(reinterpret_cast<std::uintptr_t>(elements) -
                                  contents.first * element.size);
}

void run(const Kernel &kernel) {
  random_state = checksum = kernel.number;
  kernel.run();
  std::printf("kernel %ld: %016llx\n", kernel.number,
              static_cast<unsigned long long>(checksum));
  // A crash must leave behind which kernels had finished.
  std::fflush(stdout);
  for (void *block : allocated)
    std::free(block);
  allocated.clear();
  watched.clear();
}

} // namespace

Rounds::Rounds(long begin, long end) noexcept
    : begin(begin + trimmed), end(end - trimmed) {}

bool Rounds::next() noexcept {
  if (number >= 0)
    for (const Watched &array : watched)
      add_bytes(array.block, bytes_of(array.element, array.contents));
  if (number == last_round)
    return false;
  if (++number == 1) {
    begin -= trimmed;
    end += trimmed;
  }
  for (const Watched &array : watched)
    fill(array, number);
  return true;
}

int run_kernels(const Kernel *kernels, std::size_t count, char **arguments) {
  std::vector<long> chosen;
  while (*++arguments != nullptr)
    chosen.push_back(std::strtol(*arguments, nullptr, 10));
  std::for_each(kernels, kernels + count, [&](const Kernel &kernel) {
    if (chosen.empty() ||
        std::count(chosen.begin(), chosen.end(), kernel.number) != 0)
      run(kernel);
  });
  return 0;
}

void add_to_checksum(double value) noexcept {
  add_bytes(&value, sizeof(value));
}

std::size_t padded(long count, std::size_t size) noexcept {
  return std::max<std::size_t>(count, (smallest_block + size - 1) / size);
}

void *allocate(Element element, const Contents &contents) noexcept {
  // A padded array is still tight at one end.
  const std::size_t size = bytes_of(element, contents);
  const std::size_t padding = size - contents.count * element.size;
  return watch_at(allocate_bytes(size), random_below(2) * padding, element,
                  contents);
}

void *watch(void *block, Element element, const Contents &contents) noexcept {
  return watch_at(block, 0, element, contents);
}

void *allocate_table(long rows) noexcept {
  const std::size_t count = padded(rows, sizeof(void *));
  void *block = allocate_bytes(count * sizeof(void *));
  std::memset(block, padding_byte, count * sizeof(void *));
  return static_cast<char *>(block) + (count - rows) * sizeof(void *);
}

} // namespace fuzz
