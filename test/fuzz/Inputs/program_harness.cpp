#include "program_harness.hpp"

#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <new>
#include <thread>
#include <vector>

namespace fuzz {
namespace {

constexpr int phases = 3;
constexpr std::size_t page_size = 4096;
// The strict device may not watch a smaller block.
constexpr int least_capacity = 2 * page_size / sizeof(double);
constexpr unsigned seconds_until_hang = 30;

struct Record {
  const char *name;
  std::map<std::uint64_t, double> totals_by_hash;
};

const Program *program;
int current_phase, records_this_round, capacity;
double *x, *signs, *limit, *y;
long *zeros, *list, *counts;
std::map<std::pair<int, int>, Record> records;

template <class T> void replace(T *&block) {
  std::free(block);
  void *fresh = nullptr;
  if (posix_memalign(&fresh, page_size, capacity * sizeof(T)) != 0)
    std::abort();
  block = static_cast<T *>(std::memset(fresh, 0, capacity * sizeof(T)));
}

int size_of_round() {
  const int size = program->size;
  return current_phase == 2 ? size % 11 : size - (3 * current_phase);
}

void begin_round(int round) {
  current_phase = round % phases;
  records_this_round = 0;
  auto state =
      static_cast<std::uint32_t>((program->seed * phases) + current_phase);
  const int n = size_of_round();
  // A loop of one iteration runs even if n is 0.
  for (int i = 0; i <= std::min(n, capacity - 1); ++i) {
    state = state * 1664525 + 1013904223;
    x[i] = 1 + (state >> 26) / 8.0;
    const int sign = static_cast<int>(state >> 16) % 3;
    signs[i] = sign == 2 ? 4 : sign - 1;
  }
  limit[0] = 10 + current_phase;
  const int listed = n - (n / 2);
  for (int k = 0; k < listed; ++k)
    list[k] = k % 2 == 0 ? n - 1 - (k / 2) : (n / 2) + (k / 2);
}

template <class T>
void add_record(const char *name, const T *values, int count) {
  std::uint64_t hash = 0;
  for (int i = 0; i < count; ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, values + i, sizeof(bits));
    hash = (hash ^ bits) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29;
  }
  Record &record = records[{current_phase, records_this_round++}];
  record.name = name;
  const auto [entry, is_new] = record.totals_by_hash.try_emplace(hash, 0);
  for (int i = 0; is_new && i < count; ++i)
    entry->second += static_cast<double>(values[i]) * (1 + i % 7);
}

void run(const Program &chosen, int rounds) {
  program = &chosen;
  capacity = std::max(chosen.size, least_capacity);
  for (double **block : {&x, &signs, &limit, &y})
    replace(*block);
  for (long **block : {&zeros, &list, &counts})
    replace(*block);

  const int threads = omp_get_max_threads();
  alarm(seconds_until_hang);
  for (int round = 0; round < rounds; ++round) {
    begin_round(round);
    chosen.run_round(round);
  }
  // The next program must not inherit what this one set.
  std::fesetenv(FE_DFL_ENV);
  omp_set_num_threads(threads);

  for (const auto &[occasion, record] : records)
    for (const auto &[hash, total] : record.totals_by_hash)
      std::printf("%s %d/%d: %016llx %a\n", record.name, occasion.first,
                  occasion.second, static_cast<unsigned long long>(hash),
                  total);
  records.clear();
  std::printf("program %ld done\n", chosen.seed);
  // A crash must leave behind which programs had finished.
  std::fflush(stdout);
}

} // namespace

int run_programs(const Program *programs, int count, char **arguments) {
  std::vector<long> numbers;
  while (*++arguments != nullptr)
    numbers.push_back(std::strtol(*arguments, nullptr, 10));
  const int rounds = numbers.empty() ? phases : static_cast<int>(numbers[0]);
  std::for_each(programs, programs + count, [&](const Program &one) {
    if (numbers.size() < 2 ||
        std::count(numbers.begin() + 1, numbers.end(), one.seed) != 0)
      run(one, rounds);
  });
  return 0;
}

int phase() noexcept { return current_phase; }

Arrays fresh_arrays() noexcept {
  std::fill_n(y, capacity, 0);
  std::fill_n(counts, capacity, 0);
  return {size_of_round(), capacity, x, signs, limit, zeros, list, y, counts};
}

void record(const char *name, const double *values, int count) noexcept {
  add_record(name, values, count);
}

void record(const char *name, const long *values, int count) noexcept {
  add_record(name, values, count);
}

void record(const char *name, double value) noexcept {
  add_record(name, &value, 1);
}

double opaque(double value) noexcept { return value; }

void on_other_thread(void (*function)()) { std::thread(function).join(); }

const Material *unreadable_material() noexcept {
  static const Material *const material = [] {
    void *page = mmap(nullptr, page_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
      std::abort();
    const Material *made = new (page) Material{1, 2};
    if (mprotect(page, page_size, PROT_NONE) != 0)
      std::abort();
    return made;
  }();
  return material;
}

void advance(Solver &solver) { solver.advance(); }

} // namespace fuzz
