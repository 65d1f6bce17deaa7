#include "kernel/candidates.hpp"
#include "tuning/size_tuner.hpp"

#include <gtest/gtest.h>

namespace apollo::runtime {
namespace {

std::string names_of(const Capabilities &capabilities) {
  std::string names;
  for (const Variant &variant : candidates(capabilities)) {
    EXPECT_EQ(Variant::parse(variant.name()), variant);
    names += variant.name() + " ";
  }
  return names;
}

Capabilities tuned_kernel(int threads) {
  Capabilities capabilities;
  capabilities.has_seq = capabilities.has_omp = true;
  capabilities.has_simd = {true, true, false};
  capabilities.threads = threads;
  return capabilities;
}

std::string first_choice(const Capabilities &capabilities,
                         std::uint64_t nanoseconds) {
  const std::vector<Variant> all = candidates(capabilities);
  std::vector<CostModel> guesses;
  for (const Variant &variant : all)
    guesses.push_back(cost_model_for(variant, capabilities));
  return all[SizeTuner(guesses, 1e-9).next(nanoseconds).alternative].name();
}

TEST(Variant, TakesAttributesInAnyOrder) {
  EXPECT_EQ(Variant::parse("omp-threads4-chunk64-guided-avx512")
                .value_or(Variant())
                .name(),
            "omp-avx512-guided-chunk64-threads4");
}

TEST(Variant, RefusesWhatMakesNoSense) {
  for (const char *name :
       {"", "-", "gpu", "omp-", "omp--avx2", "seq-avx2", "simd-dynamic",
        "omp-teams2", "offload-avx2", "omp-chunk", "omp-chunk0", "omp-chunk-1",
        "omp-chunk1x", "omp-chunk99999999999", "omp-avx2-avx512",
        "omp-threads2-threads2", "simd-seq", "omp-avx2-private",
        "omp-seq-private"})
    EXPECT_FALSE(Variant::parse(name)) << name;
}

TEST(Candidates, FollowTheKernelAndTheMachine) {
  EXPECT_EQ(names_of(tuned_kernel(1)), "seq simd simd-avx2 omp omp-avx2 ");
  Capabilities capabilities = tuned_kernel(8);
  capabilities.has_simd[1] = false;
  capabilities.has_offload = capabilities.offloads_to_gpu = true;
  EXPECT_EQ(names_of(capabilities),
            "seq simd omp omp-dynamic omp-dynamic-chunk64 omp-guided "
            "omp-threads4 omp-threads2 offload offload-threads256 "
            "offload-threads512 offload-teams512-threads256 "
            "offload-teams4096-threads256 ");
  Capabilities dependent;
  dependent.has_seq = true;
  EXPECT_EQ(names_of(dependent), "seq ");
}

TEST(Candidates, BranchesAndAtomicSumsBringOtherCode) {
  Capabilities capabilities = tuned_kernel(2);
  const std::string usual = names_of(capabilities);
  capabilities.has_branches = true;
  EXPECT_EQ(names_of(capabilities), usual + "omp-seq ");
  capabilities.has_private_copies = true;
  capabilities.has_simd[1] = false;
  EXPECT_EQ(first_choice(capabilities, 30'000), "omp");
  capabilities.has_simd[1] = capabilities.has_contention = true;
  EXPECT_EQ(names_of(capabilities), usual + "simd-private omp-private ");
  EXPECT_EQ(first_choice(capabilities, 30'000), "omp-private");
}

TEST(Candidates, SlowLanesAreLeftEarlyAndNotTriedAgainUnderOtherSchedules) {
  Capabilities capabilities = tuned_kernel(2);
  capabilities.has_branches = true;
  const std::vector<Variant> all = candidates(capabilities);
  std::vector<CostModel> guesses;
  for (const Variant &variant : all)
    guesses.push_back(cost_model_for(variant, capabilities));
  SizeTuner tuner(guesses, 1e-9);
  int slow_launches = 0;
  for (int launch = 0; launch < 100; ++launch) {
    const std::size_t next = tuner.next(1'000'000, 0).alternative;
    const bool is_slow = all[next].isa == Isa::avx2;
    tuner.record(1'000'000, next, is_slow ? 8e-3 : 1e-3);
    slow_launches += is_slow ? 1 : 0;
  }
  EXPECT_LE(slow_launches, 5);
}

TEST(Candidates, LongerLaunchesStartWithDearerSchedules) {
  Capabilities capabilities = tuned_kernel(2);
  EXPECT_EQ(first_choice(capabilities, 100), "simd-avx2");
  EXPECT_EQ(first_choice(capabilities, 30'000), "omp-avx2");
  EXPECT_EQ(first_choice(capabilities, 10'000'000), "omp-avx2-guided");
  capabilities.has_chunks = false;
  EXPECT_EQ(first_choice(capabilities, 10'000'000), "omp-avx2");
}

TEST(Candidates, AFewIterationsWithAnInnerLoopStartOnThreads) {
  Capabilities capabilities = tuned_kernel(2);
  const auto guess = [&] {
    return static_cast<std::uint64_t>(4e9 *
                                      guess_seconds_per_item(capabilities));
  };
  capabilities.instructions = 50;
  EXPECT_EQ(first_choice(capabilities, guess()), "simd-avx2");
  capabilities.has_inner_loop = true;
  EXPECT_EQ(first_choice(capabilities, guess()), "omp-avx2");
}

TEST(Candidates, GathersStartWithoutAvx512AndContentionWithoutThreads) {
  Capabilities capabilities = tuned_kernel(2);
  capabilities.has_simd = {true, true, true};
  EXPECT_EQ(first_choice(capabilities, 30'000), "omp-avx512");
  capabilities.has_gathers = true;
  EXPECT_EQ(first_choice(capabilities, 30'000), "omp-avx2");
  capabilities.has_contention = true;
  EXPECT_EQ(first_choice(capabilities, 30'000), "simd-avx2");
}

TEST(Candidates, TheNearestKeepsWhatItCan) {
  const Capabilities capabilities = tuned_kernel(2);
  EXPECT_EQ(
      capabilities.nearest({VariantKind::omp, Isa::avx512, Schedule::guided})
          .name(),
      "omp-avx2-guided");
  EXPECT_EQ(capabilities.nearest({VariantKind::offload}).name(), "omp");
}

} // namespace
} // namespace apollo::runtime
