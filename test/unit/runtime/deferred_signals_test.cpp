#include "support/deferred_signals.hpp"
#include "support/program_headers.hpp"

#include <gtest/gtest.h>

namespace apollo::runtime {
namespace {

volatile std::sig_atomic_t handled = 0;

class Signals : public testing::Test {
  void SetUp() override {
    handled = 0;
    could_fault = handlers_may_fault.exchange(true);
    earlier = std::signal(SIGUSR1, [](int) { handled = 1; });
  }
  void TearDown() override {
    std::signal(SIGUSR1, earlier);
    handlers_may_fault = could_fault;
  }

  bool could_fault = false;
  void (*earlier)(int) = nullptr;
};

TEST_F(Signals, WaitForTheLastUnlock) {
  UninterruptedMutex first, second;
  first.lock();
  ASSERT_TRUE(second.try_lock());
  std::raise(SIGUSR1);
  first.unlock();
  EXPECT_FALSE(handled);
  second.unlock();
  EXPECT_TRUE(handled);
}

TEST_F(Signals, WaitForTheLoader) {
  find_loaded_object([](const dl_phdr_info &) {
    std::raise(SIGUSR1);
    EXPECT_FALSE(handled);
    return true;
  });
  EXPECT_TRUE(handled);
}

TEST_F(Signals, ComeAtOnceWithoutGuards) {
  handlers_may_fault = false;
  UninterruptedMutex mutex;
  const std::lock_guard lock(mutex);
  std::raise(SIGUSR1);
  EXPECT_TRUE(handled);
}

} // namespace
} // namespace apollo::runtime
