// Puts the profile together at exit, for APOLLO_REPORT and APOLLO_PROFILE.
#include "data/residency/fetch_report.hpp"
#include "heap/heap.hpp"
#include "kernel/choices.hpp"
#include "kernel/kernel_state.hpp"
#include "kernel/shared_threshold.hpp"
#include "profile/hints.hpp"
#include "profile/profile_text.hpp"
#include "profile/thread_profile.hpp"
#include "session/features.hpp"
#include "store/files.hpp"
#include "support/containers.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"
#include "support/untrapped.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <set>
#include <sstream>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_loops_with_hints = 5;

struct ProfiledLoop {
  LoopProfile profile;
  std::vector<const CensusEntry *> in_census;
};

std::string group_of(std::uint64_t timer) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::hex << timer;
  return text.str();
}

void add_total(const LaunchTotal &total, LoopProfile &loop) {
  const std::string name =
      total.kind.variant ? total.kind.variant->name() : as_written;
  auto use =
      std::find_if(loop.variants.begin(), loop.variants.end(),
                   [&](const VariantUse &one) { return one.name == name; });
  loop.bytes_moved += total.bytes_moved;
  loop.is_nested |= total.is_nested;
  if (total.launches == 0)
    return;
  if (use == loop.variants.end())
    use = loop.variants.insert(use, {name});
  use->launches += total.launches;
  use->seconds += 1e-9 * static_cast<double>(total.nanoseconds);
}

std::vector<ProfiledLoop> profiled_loops(const std::vector<CensusEntry> &all) {
  std::multimap<std::string, const CensusEntry *> by_id;
  // By whether it ran as written, and LaunchKind::loop.
  std::map<std::pair<bool, std::uint64_t>, ProfiledLoop> found;
  for (const CensusEntry &entry : all) {
    by_id.emplace(entry.loop_id, &entry);
    found
        .try_emplace(
            {true, entry.timer},
            ProfiledLoop{
                {group_of(entry.timer), entry.location, entry.function}, {}})
        .first->second.in_census.push_back(&entry);
  }
  for (KernelTuning *kernel : launched_kernels()) {
    ProfiledLoop &loop = found[{false, kernel->number()}];
    loop.profile = {kernel->loop_id, kernel->subject.location,
                    kernel->subject.func};
    loop.profile.extent_checks = kernel->checks;
    loop.profile.choices = list_choices(*kernel);
    if (const auto entry = by_id.find(kernel->loop_id); entry != by_id.end()) {
      loop.in_census = {entry->second};
      if (entry->second->timer != 0)
        loop.profile.group = group_of(entry->second->timer);
    }
  }
  for (const LaunchTotal &total : launch_totals())
    if (const auto loop = found.find({!total.kind.variant, total.kind.loop});
        loop != found.end())
      add_total(total, loop->second.profile);

  std::vector<ProfiledLoop> loops;
  for (auto &[key, loop] : found) {
    auto &uses = loop.profile.variants;
    std::sort(uses.begin(), uses.end(), [](const auto &one, const auto &other) {
      return one.seconds > other.seconds;
    });
    if (!uses.empty())
      loops.push_back(std::move(loop));
  }
  std::sort(loops.begin(), loops.end(), [](const auto &one, const auto &other) {
    return one.profile.seconds() > other.profile.seconds();
  });
  return loops;
}

/// Threads of the application's own may launch at the same time.
void fit_into(double seconds, std::vector<ProfiledLoop> &loops) {
  double sum = 0;
  for (const ProfiledLoop &loop : loops)
    sum += loop.profile.is_nested ? 0 : loop.profile.seconds();
  if (sum > seconds)
    for (ProfiledLoop &loop : loops)
      for (VariantUse &use : loop.profile.variants)
        use.seconds *= seconds / sum;
}

Profile make_profile(const std::vector<CensusEntry> &all) {
  Profile profile;
  profile.mode = mode_names[static_cast<std::size_t>(settings().mode)];
  profile.rank = launched_rank().in_job;
  profile.ranks = ranks_in_job().value_or(1);
  profile.seconds = seconds_of_run();
  std::vector<ProfiledLoop> loops = profiled_loops(all);
  fit_into(profile.seconds, loops);
  for (auto &[loop, in_census] : loops) {
    if (profile.loops.size() < most_loops_with_hints &&
        settings().mode != Mode::off)
      append(profile.hints,
             hints_for(loop, loop.seconds() / profile.seconds, in_census));
    profile.loops.push_back(std::move(loop));
  }
  if (std::string hint = hint_for(CoreUse::of_process()); !hint.empty())
    profile.hints.push_back(std::move(hint));
  return profile;
}

void print_notes(std::ostream &out) {
  if (const double limit = threading_threshold().settled_limit(); limit > 0)
    out << "  restrained: launches of under " << std::ceil(limit * 1e6)
        << " us stay on one thread\n";
  for (const auto &[name, value] : application_features()) {
    out << "  feature " << name << " = ";
    std::visit([&](const auto &held) { out << held << '\n'; }, value);
  }
}

/// Counts places, as a header's loop is in many files.
void print_census(std::ostream &out, const std::vector<CensusEntry> &all) {
  std::set<std::string> tuned;
  std::set<std::string> left;
  for (const CensusEntry &entry : all)
    (entry.is_tuned ? tuned : left).insert(entry.location);
  if (!all.empty())
    out << "apollo: parallel loops in the program: " << tuned.size()
        << " tuned, " << left.size() << " left as written\n";
}

void print_report(const Profile &profile, const std::vector<CensusEntry> &all) {
  const std::size_t width = terminal_width();
  std::ostringstream out;
  out << std::setprecision(15);
  if (!profile.loops.empty()) {
    out << table_of(profile, width);
    print_notes(out);
  }
  print_census(out, all);
  if (heap::is_in_use())
    print_traffic(out);
  out << hints_of(profile, width);
  std::fputs(out.str().c_str(), stderr);
}

void save_profile(const Profile &profile, const std::string &folder) try {
  make_folder(folder);
  const std::string path = folder + "/profile-" + unique_token() + ".json";
  replace_file(path, profile_json(profile, path));
} catch (const StoreError &error) {
  warn(std::string("no profile was saved: ") + error.what());
}

[[gnu::destructor]] void end_run() {
  const Untrapped untrapped;
  // Reading the settings may warn, which would be noise without loops.
  if (launched_kernels().empty() && census_is_empty())
    return;
  const Settings &wanted = settings();
  if (wanted.pins.by_pattern.empty() && !wanted.takes_profile())
    return;

  const std::vector<CensusEntry> all = census();
  // Only now, as the program may load libraries at any time.
  if (launched_rank().in_job.value_or(0) == 0)
    for (const std::string &pattern : idle_patterns(all))
      warn("the pattern " + pattern +
           " of APOLLO_VARIANT matches no tuned loop");
  if (!wanted.takes_profile())
    return;
  const Profile profile = make_profile(all);
  if (wanted.report)
    print_report(profile, all);
  if (!wanted.profile_folder.empty())
    save_profile(profile, wanted.profile_folder);
}

} // namespace
} // namespace apollo::runtime
