#include "support.hpp"

#include <csignal>
#include <thread>

#include <sys/resource.h>
#include <sys/stat.h>

namespace apollo::runtime {
namespace {

using Files = InFolder;
namespace fs = std::filesystem;

std::ptrdiff_t entries_in(const std::string &folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

TEST_F(Files, ErrorsNameFileAndLine) {
  EXPECT_STREQ(StoreError("a.csv", 3, "bad").what(), "a.csv:3: bad");
  EXPECT_STREQ(StoreError("a.csv", "bad").what(), "a.csv: bad");
}

TEST_F(Files, OnlyRegularFilesWithinTheLimitAreRead) {
  EXPECT_EQ(read_file(put("a", "12345"), 5), "12345");
  EXPECT_TRUE(refuses([&] { read_file(path("a"), 4); }, 0, "limit is 4"));
  EXPECT_TRUE(refuses([&] { read_file(folder, 9); }, 0, "a folder"));
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_TRUE(refuses([&] { read_file(path("pipe"), 9); }, 0, "pipe"));
  EXPECT_TRUE(refuses([&] { read_file(path("b"), 9); }, 0, "No such file"));
  EXPECT_EQ(read_file_if_present(path("b"), 9), std::nullopt);
  EXPECT_TRUE(refuses([&] { read_file_if_present(folder, 9); }, 0, "folder"));
}

TEST_F(Files, ReplacementKeepsLinksAndPermissions) {
  fs::permissions(put("a", "old"), fs::perms(0640));
  fs::create_symlink("a", path("link"));
  put("link", "new");
  EXPECT_EQ(get("a"), "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(fs::status(path("a")).permissions(), fs::perms(0640));
  EXPECT_EQ(entries_in(folder), 2);
}

TEST_F(Files, WhatCannotBeReplacedIsLeftAlone) {
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_TRUE(refuses([&] { put("pipe", "x"); }, 0, "not a regular file"));
  EXPECT_TRUE(fs::is_fifo(path("pipe")));
  EXPECT_TRUE(refuses([&] { put("no/a", "x"); }, 0, "No such file"));
  EXPECT_TRUE(refuses([&] { make_folder(path("pipe/a")); }, 0, "cannot make"));
}

TEST_F(Files, NoRoomLeavesTheOldFileAndTheProcess) {
  put("a", "old");
  EXPECT_TRUE(child_succeeds(start_child([&] {
    const rlimit limit{1000, 1000};
    ::setrlimit(RLIMIT_FSIZE, &limit);
    Replacement file(path("a"));
    file.write(std::string(1000, 'x'));
    return bool(refuses([&] { file.write("x"); }, 0, "too large"));
  })));
  EXPECT_EQ(get("a"), "old");
  EXPECT_EQ(entries_in(folder), 1);
}

TEST_F(Files, AKilledWriterLeavesTheOldFileAndNoLock) {
  put("a", "old");
  EXPECT_FALSE(child_succeeds(start_child([&] {
    const FileLock lock(path("a"));
    Replacement file(path("a"));
    file.write("half of the n");
    return std::raise(SIGKILL) == 0;
  })));
  EXPECT_EQ(get("a"), "old");
  const FileLock lock(path("a"), std::chrono::milliseconds(0));
  EXPECT_EQ(read_file(put("a", "new"), 9), "new");
}

TEST_F(Files, AFileIsWholeWheneverItIsReadOrItsWriterKilled) {
  const std::string contents[] = {std::string(300'000, 'a'),
                                  std::string(200'000, 'b')};
  const auto is_whole = [&] {
    const std::string content = get("a");
    return content == contents[0] || content == contents[1];
  };
  put("a", contents[0]);
  for (int round = 0; round < 20; ++round) {
    const pid_t child = start_child([&] {
      for (int turn = 1; turn < 10'000; ++turn)
        put("a", contents[turn % 2]);
      return true;
    });
    for (int look = 0; look < round; ++look) {
      std::this_thread::sleep_for(std::chrono::microseconds(300));
      EXPECT_TRUE(is_whole());
    }
    ::kill(child, SIGKILL);
    child_succeeds(child);
    EXPECT_TRUE(is_whole());
  }
}

TEST_F(Files, LockedUpdatesOfProcessesAndThreadsAllCount) {
  const auto add_five = [&] {
    make_folder(path("new/deep"));
    const std::string file = path("new/deep/count");
    for (int turn = 0; turn < 5; ++turn) {
      const FileLock lock(file, std::chrono::seconds(100));
      replace_file(file, read_file_if_present(file, 999).value_or("") + 'x');
    }
  };
  pid_t children[6];
  for (pid_t &child : children)
    child = start_child([&] {
      std::thread other(add_five);
      add_five();
      other.join();
      return true;
    });
  for (const pid_t child : children)
    EXPECT_TRUE(child_succeeds(child));
  EXPECT_EQ(get("new/deep/count").size(), 60U);
}

TEST_F(Files, WaitingForALockEnds) {
  const FileLock held(path("a"));
  EXPECT_TRUE(refuses(
      [&] { const FileLock lock(path("a"), std::chrono::milliseconds(5)); }, 0,
      "kept it locked"));
}

} // namespace
} // namespace apollo::runtime
