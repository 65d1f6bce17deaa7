#include "dispatch/candidates.hpp"
#include "tuner/size_tuner.hpp"

#include <gtest/gtest.h>

namespace apollo::runtime {
namespace {

std::string names_of(const Abilities &abilities) {
  std::string names;
  for (const Variant &variant : candidates(abilities)) {
    EXPECT_EQ(Variant::parse(variant.name()), variant);
    names += variant.name() + " ";
  }
  return names;
}

Abilities tuned_kernel(int threads) {
  Abilities abilities;
  abilities.has_seq = abilities.has_omp = true;
  abilities.has_simd = {true, true, false};
  abilities.threads = threads;
  return abilities;
}

std::string first_choice(const Abilities &abilities,
                         std::uint64_t nanoseconds) {
  const std::vector<Variant> all = candidates(abilities);
  std::vector<Guess> guesses;
  for (const Variant &variant : all)
    guesses.push_back(guess_for(variant, abilities));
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
        "omp-threads2-threads2"})
    EXPECT_FALSE(Variant::parse(name)) << name;
}

TEST(Candidates, FollowTheKernelAndTheMachine) {
  EXPECT_EQ(names_of(tuned_kernel(1)), "seq simd simd-avx2 omp omp-avx2 ");
  Abilities abilities = tuned_kernel(8);
  abilities.has_simd[1] = false;
  abilities.has_offload = abilities.offloads_to_gpu = true;
  EXPECT_EQ(names_of(abilities),
            "seq simd omp omp-dynamic omp-dynamic-chunk64 omp-guided "
            "omp-threads4 omp-threads2 offload offload-threads256 "
            "offload-threads512 offload-teams512-threads256 "
            "offload-teams4096-threads256 ");
  Abilities dependent;
  dependent.has_seq = true;
  EXPECT_EQ(names_of(dependent), "seq ");
}

TEST(Candidates, LongerLaunchesStartWithDearerSchedules) {
  Abilities abilities = tuned_kernel(2);
  EXPECT_EQ(first_choice(abilities, 100), "simd-avx2");
  EXPECT_EQ(first_choice(abilities, 30'000), "omp-avx2");
  EXPECT_EQ(first_choice(abilities, 10'000'000), "omp-avx2-guided");
  abilities.has_chunks = false;
  EXPECT_EQ(first_choice(abilities, 10'000'000), "omp-avx2");
}

TEST(Candidates, TheNearestKeepsWhatItCan) {
  const Abilities abilities = tuned_kernel(2);
  EXPECT_EQ(abilities.nearest({VariantKind::omp, Isa::avx512, Schedule::guided})
                .name(),
            "omp-avx2-guided");
  EXPECT_EQ(abilities.nearest({VariantKind::offload}).name(), "omp");
}

} // namespace
} // namespace apollo::runtime
