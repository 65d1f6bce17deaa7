// Function sets on a simulated clock: methods, history, modes and the report.
//
// RUN: %{stock} -Wall -Wextra -Werror -fno-exceptions %s %{runtime} -o %t
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
//
// Each method finds the winner of each size. Without a folder, none writes.
// RUN: for method in online brute_force by_attribute factorial; do \
// RUN:   %t $method v1 10 100000 2>&1 | FileCheck %s --check-prefix=COLD || exit 1; done
// RUN: ls | count 0
// COLD-NOT: apollo:
// COLD: size 10: first={{.*}} last=direct-16 winner=direct-16 tried={{[2-9]|1[0-9]}}
// COLD: size 100000: first={{.*}} last=blocked-16 winner=blocked-16
//
// The second run starts with the winners, and a search has nothing to try.
// RUN: for method in online brute_force by_attribute factorial; do \
// RUN:   env APOLLO_DIR=warm %t $method v1 10 40 100000 | FileCheck %s --check-prefix=COLD && \
// RUN:   env APOLLO_DIR=warm %t $method v1 10 100000 2>&1 | FileCheck %s --check-prefix=WARM || exit 1; done
// RUN: ls warm/history-*.json | count 1
// WARM-NOT: apollo:
// WARM: size 10: first=direct-16 last=direct-16 winner=direct-16
// WARM: size 100000: first=blocked-16 last=blocked-16 winner=blocked-16
//
// A new size is predicted where a record reaches it, and searched elsewhere.
// RUN: env APOLLO_DIR=warm %t factorial v1 20 3000 | FileCheck %s --check-prefix=NEW
// NEW: size 20: first=direct-16 last=direct-16 winner=direct-16 tried=1{{$}}
// NEW: size 3000: first={{.*}} winner=blocked-16 tried={{[2-9]|1[0-9]}}
//
// Another version, or another thread count, starts afresh.
// RUN: env APOLLO_DIR=warm %t factorial v2 10 100000 | FileCheck %s --check-prefix=COLD
// RUN: env APOLLO_DIR=warm OMP_NUM_THREADS=977 %t factorial v1 10 100000 | FileCheck %s --check-prefix=COLD
//
// A damaged history gets one warning, and stays as it is.
// RUN: env APOLLO_DIR=damaged %t factorial v1 10
// RUN: sed -i 's/"winner"/winner/' damaged/history-*.json && cp damaged/history-*.json copy
// RUN: env APOLLO_DIR=damaged %t factorial v1 10 100000 2>errors | FileCheck %s --check-prefix=COLD
// RUN: count 1 <errors && FileCheck %s --check-prefix=DAMAGED <errors
// RUN: cmp copy damaged/history-*.json
// DAMAGED: apollo: warning: {{.*}}/damaged/history-{{[0-9a-f]+}}.json:9: {{.+}}; tuning from scratch
//
// RUN: env APOLLO_MODE=off APOLLO_DIR=warm %t factorial v1 10 | FileCheck %s --check-prefix=OFF
// OFF: size 10: first=direct-4 last=direct-4 winner=direct-4 tried=1{{$}}
//
// Recording tries all, and a model then chooses by size and feature.
// RUN: env APOLLO_MODE=record APOLLO_DIR=samples %t factorial v1 10 100000 | FileCheck %s --check-prefix=RECORD
// RECORD-COUNT-2: winner= tried=10{{$}}
// RUN: apollo-tune train samples -o model
// RUN: env APOLLO_MODE=model APOLLO_MODEL=model.json %t factorial v1 10 100000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARM
// RUN: env APOLLO_MODEL=model.json %t online v1 10 100000 2>&1 | FileCheck %s --check-prefix=WARM
// RUN: env APOLLO_MODE=record APOLLO_DIR=features %t online v1 10 sparse 10
// RUN: apollo-tune train features -o by-feature
// RUN: env APOLLO_MODE=model APOLLO_MODEL=by-feature.json %t online v1 10 sparse 10 \
// RUN:   | FileCheck %s --check-prefix=FEATURE
// FEATURE: size 10: first=direct-16 last=direct-16 winner=direct-16 tried=1{{$}}
// FEATURE: size 10: first=blocked-16 last=blocked-16 winner=blocked-16 tried=1{{$}}
//
// The corners cost 4, 4, 12 and 12, so the kind explains all.
// RUN: env APOLLO_REPORT=1 %t factorial v1 10 2>errors | FileCheck %s --check-prefix=SHARES
// RUN: FileCheck %s --check-prefix=REPORT <errors
// SHARES: kind=1.00 {{.*}}kind*tile=0.00
// REPORT: apollo: function set solve
// REPORT-NEXT: size 10: winner direct-16
// REPORT-NEXT: calls: direct-16 {{19[0-9][0-9]}},
// REPORT-NEXT: shares: kind 100%,
#include <apollo/features.hpp>
#include <apollo/function_set.hpp>

#include <cfenv>
#include <cstdio>
#include <map>
#include <set>

double now = 0;
bool is_sparse = false;

int main(int argc, char **argv) {
  // As many simulations do.
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  using apollo::TuningMethod;
  const std::map<std::string, TuningMethod> methods{
      {"online", TuningMethod::online},
      {"brute_force", TuningMethod::brute_force},
      {"by_attribute", TuningMethod::by_attribute},
      {"factorial", TuningMethod::factorial}};
  apollo::FunctionSet<std::string(int)> solve("solve", methods.at(argv[1]),
                                              argv[2]);
  solve.set_clock([] { return now; });
  for (const std::string kind : {"direct", "blocked"})
    for (const int tile : {4, 64, 16, 8, 32}) {
      std::string name = kind + "-" + std::to_string(tile);
      const auto run = [=](int size) {
        const bool suits = (kind == "direct") == (size < 1000 && !is_sparse);
        now += 1e-6 * size * (suits ? 1 : 3) * std::max(tile / 16, 16 / tile);
        return name;
      };
      solve.add(name, run, {{"kind", kind}, {"tile", tile}});
    }

  apollo::set_feature("matrix", "dense");
  for (int i = 3; i < argc; ++i) {
    if (argv[i] == std::string("sparse")) {
      is_sparse = true;
      apollo::set_feature("matrix", "sparse");
      continue;
    }
    const int size = std::stoi(argv[i]);
    std::vector<std::string> ran;
    for (int call = 0; call < 2000; ++call)
      ran.push_back(solve.call(size, size));
    std::printf("size %d: first=%s last=%s winner=%s tried=%zu\n", size,
                ran.front().c_str(), ran.back().c_str(),
                solve.winner(size).c_str(),
                std::set(ran.begin(), ran.end()).size());
    for (const auto &[factor, share] : solve.shares(size))
      std::printf("%s=%.2f ", factor.c_str(), share);
    std::puts("");
  }
}
