#include "data/residency/fetch_report.hpp"

#include "device/device.hpp"
#include "device/host_memory.hpp"
#include "support/locked.hpp"
#include "support/modules.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <map>
#include <sstream>
#include <vector>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_listed = 5;
constexpr std::size_t longest_name = 70;

struct Fetches {
  void add(const Fetches &more) {
    count += more.count;
    bytes += more.bytes;
  }

  std::size_t count = 0;
  std::size_t bytes = 0;
};
using FetchesByAddress = std::map<std::uintptr_t, Fetches>;

bool is_applications(std::uintptr_t address) {
  return address != 0 && module_of(to_pointer(address)).is_code &&
         !is_system_code(to_pointer(address));
}

/// Zero if it cannot be found. For a library such as the C library, it is the
/// nearest address on the stack that may be a caller's.
std::uintptr_t place_of(pid_t thread) {
  // The line ends with those two, once the thread has gone to sleep.
  std::vector<std::string> words;
  for (int tries = 0; tries < 100 && words.size() < 3; ++tries) {
    sched_yield();
    std::ifstream file("/proc/self/task/" + std::to_string(thread) +
                       "/syscall");
    words.assign(std::istream_iterator<std::string>(file), {});
  }
  if (words.size() < 3)
    return 0;
  const std::uintptr_t code = std::strtoull(words.back().c_str(), nullptr, 0);
  const char *top =
      to_pointer(std::strtoull(words.end()[-2].c_str(), nullptr, 0));
  std::array<std::uintptr_t, 256> stack{};
  if (is_applications(code))
    return code;
  read_speculatively(reinterpret_cast<char *>(stack.data()),
                     ByteRange::at(top, sizeof(stack)));
  const auto *caller =
      std::find_if(stack.begin(), stack.end(), is_applications);
  return caller != stack.end() ? *caller - 1 : 0;
}

std::string label_for(const std::string &function) {
  if (function.find("apollo::detail::") != std::string::npos)
    return "tuned loops that ran on the host";
  return function.size() <= longest_name
             ? function
             : function.substr(0, longest_name - 3) + "...";
}

/// Without addr2line, the name of the file.
std::vector<std::string> functions_at(const std::string &path,
                                      const std::vector<std::uintptr_t> &all) {
  std::vector<std::string> names(all.size(), "code in " + path);
  if (path.find('\'') != std::string::npos)
    return names;
  std::ostringstream command;
  command << "addr2line -Cf -e '" << path << "' 2>/dev/null" << std::hex;
  for (const std::uintptr_t offset : all)
    command << ' ' << offset;
  FILE *pipe = popen(command.str().c_str(), "re");
  if (pipe == nullptr)
    return names;
  char *line = nullptr;
  std::size_t room = 0;
  // Each function is followed by its line.
  for (std::size_t i = 0; i < 2 * all.size() && getline(&line, &room, pipe) > 0;
       ++i)
    if (const std::string name = line; i % 2 == 0 && name != "??\n")
      names[i / 2] = label_for(name.substr(0, name.size() - 1));
  std::free(line);
  pclose(pipe);
  return names;
}

std::map<std::string, Fetches> fetches_by_function() {
  std::map<std::string, std::vector<std::uintptr_t>> offsets;
  std::map<std::string, std::vector<Fetches>> counts;
  std::map<std::string, Fetches> found;
  const FetchesByAddress all = *Locked<FetchesByAddress>();
  for (const auto &[address, fetches] : all) {
    const Module module = module_of(to_pointer(address));
    if (module.path == nullptr) {
      found["unknown code"].add(fetches);
      continue;
    }
    const std::string path = *module.path != '\0'
                                 ? module.path
                                 : "/proc/" + std::to_string(getpid()) + "/exe";
    offsets[path].push_back(module.offset);
    counts[path].push_back(fetches);
  }
  for (const auto &[path, in_file] : offsets) {
    const std::vector<std::string> names = functions_at(path, in_file);
    for (std::size_t i = 0; i < names.size(); ++i)
      found[names[i]].add(counts[path][i]);
  }
  return found;
}

} // namespace

void note_fetch_by(pid_t thread, std::size_t bytes) {
  const std::uintptr_t place = place_of(thread);
  (*Locked<FetchesByAddress>())[place].add({1, bytes});
}

void print_traffic(std::ostream &out) {
  out << "apollo: bytes moved: " << bytes_to_devices << " to the device, "
      << bytes_from_devices << " back\n";
  const auto by_function = fetches_by_function();
  std::vector<std::pair<std::string, Fetches>> ranked(by_function.begin(),
                                                      by_function.end());
  std::sort(ranked.begin(), ranked.end(),
            [](const auto &one, const auto &other) {
              return one.second.bytes > other.second.bytes;
            });
  ranked.resize(std::min(ranked.size(), most_listed));
  if (!ranked.empty())
    out << "  bytes fetched  fetches  by host code in\n";
  for (const auto &[name, fetches] : ranked)
    out << std::right << std::setw(15) << fetches.bytes << std::setw(9)
        << fetches.count << "  " << name << '\n';
}

} // namespace apollo::runtime
