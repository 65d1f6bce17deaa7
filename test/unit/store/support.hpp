#pragma once

#include "store/files.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

namespace apollo::runtime {

/// Gives each test a folder of its own.
class InFolder : public testing::Test {
protected:
  InFolder() { make_folder(folder); }
  ~InFolder() override { std::filesystem::remove_all(folder); }

  std::string path(const std::string &name) const {
    return folder + '/' + name;
  }
  std::string put(const std::string &name, std::string_view content) const {
    replace_file(path(name), content);
    return path(name);
  }
  std::string get(const std::string &name) const {
    return read_file(path(name), 1U << 30U);
  }

  const std::string folder = testing::TempDir() + "apollo-" + unique_token();
};

/// Whether `action` throws a StoreError for this line, with these words.
inline testing::AssertionResult refuses(const std::function<void()> &action,
                                        std::size_t line,
                                        const std::string &words) {
  try {
    action();
  } catch (const StoreError &error) {
    if (error.line == line && error.cause.find(words) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the error was " << error.what();
  }
  return testing::AssertionFailure() << "there was no error";
}

/// The child exits with 0 if `action` returns true.
inline pid_t start_child(const std::function<bool()> &action) {
  const pid_t child = ::fork();
  if (child < 0)
    std::abort();
  if (child != 0)
    return child;
  try {
    ::_exit(action() ? 0 : 1);
  } catch (const std::exception &) {
    ::_exit(2);
  }
}

inline bool child_succeeds(pid_t child) {
  int status = -1;
  return ::waitpid(child, &status, 0) == child && status == 0;
}

inline std::string replaced(std::string text, const std::string &from,
                            const std::string &to) {
  EXPECT_NE(text.find(from), text.npos) << from;
  for (auto at = text.find(from); at != text.npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

/// Distinct texts that try to be something else in CSV, JSON or C++.
inline std::vector<std::string> hostile_texts() {
  return {"",
          "plain",
          "=1+1",
          "@SUM(A1)",
          "-3",
          "007",
          "1e5",
          "NA",
          "None",
          "TRUE",
          "MARCH1",
          "'",
          "'x",
          " padded ",
          "a,b;c\td",
          "\"",
          "a\nb\n",
          "a\r\nb",
          "end\\",
          "?\?/",
          "*/ /*",
          "\\u000a",
          "caf\xE9",
          "caf\xC3\xA9",
          "\0017",
          "\"); f(\"",
          "\n#error x",
          std::string("a\0b", 3),
          "\xE2\x80\xAEx\xE2\x80\xAC",
          std::string(5000, 'x')};
}

} // namespace apollo::runtime
