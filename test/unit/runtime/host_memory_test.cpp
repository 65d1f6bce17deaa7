#include "device/host_memory.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>

namespace apollo::runtime {
namespace {

const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));

/// Three pages, filled with 'a', 'b' and 'c'.
class HostMemory : public testing::Test {
protected:
  void SetUp() override {
    void *mapping = mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ASSERT_NE(mapping, MAP_FAILED);
    pages = static_cast<char *>(mapping);
    for (int i = 0; i < 3; ++i)
      std::fill_n(pages + (i * page), page, 'a' + i);
  }
  void TearDown() override { munmap(pages, 3 * page); }

  void remove_middle_page() { ASSERT_EQ(munmap(pages + page, page), 0); }
  void protect_middle_page(int access) {
    ASSERT_EQ(mprotect(pages + page, page, access), 0);
  }

  /// What was read, then the byte behind it.
  std::string read(std::size_t offset, std::size_t size) {
    std::string copy(size + 1, '!');
    if (!read_speculatively(copy.data(), ByteRange::at(pages + offset, size)))
      return "failed";
    return copy;
  }

  char *pages = nullptr;
};

TEST_F(HostMemory, ReadsPagesThatExist) {
  EXPECT_EQ(read(page - 2, 5), "aabbb!");
  EXPECT_EQ(read(page, 0), "!");
}

TEST_F(HostMemory, AMissingPageReadsAsZeros) {
  remove_middle_page();
  const std::string zeros(3, '\0');
  EXPECT_EQ(read(page - 2, page + 4), "aa" + std::string(page, '\0') + "cc!");
  EXPECT_EQ(read(page - 2, 5), "aa" + zeros + "!");
  EXPECT_EQ(read((2 * page) - 3, 5), zeros + "cc!");
  EXPECT_EQ(read(page + 7, 3), zeros + "!");
}

TEST_F(HostMemory, APageThatCannotBeReadFails) {
  protect_middle_page(PROT_NONE);
  EXPECT_EQ(read(page - 2, 2), "aa!");
  EXPECT_EQ(read(page - 2, 3), "failed");
}

TEST_F(HostMemory, ReadingLeavesErrnoAlone) {
  remove_middle_page();
  char byte = 0;
  errno = EDOM;
  const bool succeeded =
      read_speculatively(&byte, ByteRange::at(pages + page, 1));
  EXPECT_EQ(errno, EDOM);
  EXPECT_TRUE(succeeded);
}

TEST_F(HostMemory, AVastHoleFails) {
  std::string copy(5000 * page, '!');
  void *hole =
      mmap(nullptr, copy.size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(hole, MAP_FAILED);
  const ByteRange range = ByteRange::at(hole, copy.size());
  ASSERT_EQ(munmap(hole, copy.size()), 0);
  EXPECT_FALSE(read_speculatively(copy.data(), range));
}

TEST_F(HostMemory, StoresOnlyTheBytesThatChanged) {
  std::mt19937 random(1);
  for (std::size_t size = 0; size <= 130; ++size) {
    for (const unsigned one_in : {1, 2, 40}) {
      const std::string before(size + 1, 'o');
      std::string after(size + 1, 'n');
      // As if another thread had filled it since the snapshot.
      std::string host(size + 1, 'h');
      std::string expected = host;
      for (std::size_t i = 0; i < size; ++i) {
        if (random() % one_in == 0)
          expected[i] = 'n';
        else
          after[i] = 'o';
      }
      store_changes(host.data(), before.data(), after.data(), size);
      ASSERT_EQ(host, expected);
    }
  }
}

// Storing a byte's own value would race with its writer. Here it would fault.
TEST_F(HostMemory, DoesNotEvenTouchUnchangedBytes) {
  const std::string before(pages + page - 5, page + 10);
  std::string after = before;
  after[4] = after[page + 5] = 'n';
  protect_middle_page(PROT_NONE);
  store_changes(pages + page - 5, before.data(), after.data(), after.size());
  protect_middle_page(PROT_READ);
  EXPECT_EQ(std::string(pages + page - 5, page + 10), after);
}

} // namespace
} // namespace apollo::runtime
