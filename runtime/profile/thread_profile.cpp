#include "profile/thread_profile.hpp"

#include "device/device.hpp"
#include "support/immortal.hpp"
#include "support/settings.hpp"
#include "support/watch.hpp"

#include <apollo/detail/loop_timer.hpp>

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace apollo::runtime {

struct LaunchAccount {
  LaunchSeries series;
  /// Those of a loop inside itself, whose time the outermost includes.
  std::uint64_t recursive_launches = 0;
  std::uint64_t bytes_moved = 0;
  bool is_nested = false;
  /// Of the launch as written that is running, if it is timed.
  std::uint64_t start = 0;
};

namespace {

std::uint64_t nanoseconds_now() {
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

std::uint64_t nanoseconds_of_clock() {
  static const std::uint64_t least = [] {
    std::uint64_t found = UINT64_MAX;
    for (int i = 0; i < 16; ++i) {
      const std::uint64_t start = nanoseconds_now();
      found = std::min(found, nanoseconds_now() - start);
    }
    return found;
  }();
  return least;
}

struct HashOfKind {
  std::size_t operator()(const LaunchKind &kind) const noexcept {
    return kind.loop + kind.size_class;
  }
};

struct NotedRoutes {
  struct Open {
    unsigned size_class;
    std::uint32_t launches_left;
    LaunchSeries *as_routed;
    LaunchSeries *in_order;
  };

  void count_launches_of(const detail::Routes &routes) {
    std::uint32_t kept = routes.kept_in_order - kept_in_order;
    for (const auto &[size_class, left_before, as_routed, in_order] : open) {
      const std::uint32_t left = routes.by_size[size_class].launches_left();
      const std::uint32_t taken = std::max(left_before, left) - left;
      const std::uint32_t as_seq = std::min(kept, taken);
      kept -= as_seq;
      as_routed->add_untimed(taken - as_seq);
      in_order->add_untimed(as_seq);
    }
    open.clear();
  }

  std::uint32_t kept_in_order;
  std::vector<Open> open;
};

/// Only its own thread adds accounts. Another may miss its latest launches.
class ThreadProfile {
public:
  LaunchAccount &account(const LaunchKind &kind) {
    if (const auto found = accounts.find(kind); found != accounts.end())
      return found->second;
    const std::lock_guard lock(mutex);
    return accounts[kind];
  }

  void note(const detail::Routes &routes, NotedRoutes now) {
    const std::lock_guard lock(mutex);
    noted.insert_or_assign(&routes, std::move(now));
  }

  void count(const detail::Routes &routes) {
    const std::lock_guard lock(mutex);
    if (const auto found = noted.find(&routes); found != noted.end())
      found->second.count_launches_of(routes);
  }

  /// It then no longer points to any routes.
  void count_all() {
    const std::lock_guard lock(mutex);
    for (auto &[routes, before] : noted)
      before.count_launches_of(*routes);
    noted.clear();
  }

  void add_totals_to(std::vector<LaunchTotal> &totals) {
    count_all();
    const std::lock_guard lock(mutex);
    for (const auto &[kind, its] : accounts)
      totals.push_back({kind, its.series.launches() + its.recursive_launches,
                        its.series.nanoseconds(), its.bytes_moved,
                        its.is_nested});
  }

  /// The accounts stay, as a launch may be running.
  void start_again() {
    noted.clear();
    for (auto &[kind, its] : accounts)
      its = {};
  }

  /// Of the launches that this thread is in.
  unsigned depth = 0;

private:
  std::mutex mutex;
  std::unordered_map<LaunchKind, LaunchAccount, HashOfKind> accounts;
  std::map<const detail::Routes *, NotedRoutes> noted;
};

struct ThreadProfiles {
  std::mutex mutex;
  std::list<ThreadProfile> living;
  std::vector<LaunchTotal> of_ended;
  /// A fork may have left these in the middle of a change.
  std::list<ThreadProfile> of_parent;
};

thread_local ThreadProfile *own_profile = nullptr;
std::uint64_t start_of_run = nanoseconds_now();

/// Some programs start threads for every step, so like totals are joined.
void end_thread_profile(void *ended) {
  std::vector<LaunchTotal> totals;
  ThreadProfiles &all = immortal<ThreadProfiles>();
  const std::lock_guard lock(all.mutex);
  std::exchange(own_profile, nullptr)->add_totals_to(totals);
  all.living.remove_if([&](const ThreadProfile &one) { return &one == ended; });
  for (const LaunchTotal &more : totals) {
    const auto like = std::find_if(
        all.of_ended.begin(), all.of_ended.end(),
        [&](const LaunchTotal &one) { return one.kind == more.kind; });
    if (like == all.of_ended.end()) {
      all.of_ended.push_back(more);
      continue;
    }
    like->launches += more.launches;
    like->nanoseconds += more.nanoseconds;
    like->bytes_moved += more.bytes_moved;
    like->is_nested |= more.is_nested;
  }
}

/// The parent reports its own launches.
void restart_profile_in_child() {
  ThreadProfiles &all = immortal<ThreadProfiles>();
  for (auto next = all.living.begin(); next != all.living.end();)
    if (const auto one = next++; &*one == own_profile)
      one->start_again();
    else
      all.of_parent.splice(all.of_parent.end(), all.living, one);
  all.of_ended.clear();
  start_of_run = nanoseconds_now();
  close_routes();
  all.mutex.unlock();
}

ThreadProfile &thread_profile() {
  if (own_profile != nullptr)
    return *own_profile;
  ThreadProfiles &all = immortal<ThreadProfiles>();
  // Unlike a thread_local object's, this destructor spares the main thread,
  // which may launch from static destructors.
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, end_thread_profile);
    pthread_atfork([] { immortal<ThreadProfiles>().mutex.lock(); },
                   [] { immortal<ThreadProfiles>().mutex.unlock(); },
                   restart_profile_in_child);
    return made;
  }();
  const std::lock_guard lock(all.mutex);
  own_profile = &all.living.emplace_back();
  pthread_setspecific(key, own_profile);
  return *own_profile;
}

/// Returns the time, or zero if this launch is not timed.
std::uint64_t begin_launch(LaunchAccount &account) {
  account.is_nested |= own_profile->depth++ != 0;
  return account.series.launches_until_timed() == 0 ? nanoseconds_now() : 0;
}

void end_launch(LaunchAccount &account, std::uint64_t start) {
  --own_profile->depth;
  if (start == 0)
    return account.series.add_untimed(1);
  const std::uint64_t elapsed =
      nanoseconds_now() - std::max(start, start_of_run);
  account.series.add_timed(
      (elapsed - std::min(elapsed, nanoseconds_of_clock())) /
      omp_get_num_threads());
}

} // namespace

std::vector<LaunchTotal> launch_totals() {
  ThreadProfiles &all = immortal<ThreadProfiles>();
  const std::lock_guard lock(all.mutex);
  std::vector<LaunchTotal> totals = all.of_ended;
  for (ThreadProfile &profile : all.living)
    profile.add_totals_to(totals);
  return totals;
}

double seconds_of_run() {
  return 1e-9 * static_cast<double>(nanoseconds_now() - start_of_run);
}

TimedLaunch::TimedLaunch(const LaunchKind &kind)
    : account(thread_profile().account(kind)),
      bytes_before(bytes_moved_by_thread), start(begin_launch(account)) {}

TimedLaunch::~TimedLaunch() {
  account.bytes_moved += bytes_moved_by_thread - bytes_before;
  if (is_confirmed)
    end_launch(account, start);
  else
    --own_profile->depth;
}

std::uint32_t launches_until_timed(const LaunchKind &kind) {
  return thread_profile().account(kind).series.launches_until_timed();
}

void count_routed_launches(const detail::Routes &routes) {
  thread_profile().count(routes);
}

void note_routes(
    const detail::Routes &routes, std::uint64_t loop,
    const std::function<std::optional<Variant>(std::uint8_t)> &variant_at) {
  ThreadProfile &own = thread_profile();
  NotedRoutes now{routes.kept_in_order, {}};
  for (unsigned size = 0; size < detail::size_class_count; ++size)
    if (const detail::Route route = routes.by_size[size]; route.is_open())
      if (const auto variant = variant_at(route.destination()))
        now.open.push_back(
            {size, route.launches_left(),
             &own.account({loop, variant, size}).series,
             &own.account({loop, Variant{VariantKind::seq}, size}).series});
  own.note(routes, std::move(now));
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

/// A library's routes go with it. Generated code declares this itself.
APOLLO_EXPORT void count_launches_before_unloading() {
  auto &all = runtime::immortal<runtime::ThreadProfiles>();
  const std::lock_guard lock(all.mutex);
  for (runtime::ThreadProfile &profile : all.living)
    profile.count_all();
  // So that those of other libraries are noted again.
  if (!all.living.empty())
    runtime::close_routes();
}

void *start_loop_timer(unsigned long long timer) noexcept {
  using namespace runtime;
  static const bool is_wanted = settings().takes_profile();
  if (!is_wanted)
    return nullptr;
  LaunchAccount &account = thread_profile().account({timer});
  if (account.start != 0) {
    ++account.recursive_launches;
    return nullptr;
  }
  account.start = begin_launch(account);
  return &account;
}

void stop_loop_timer(void *running) noexcept {
  auto &account = *static_cast<runtime::LaunchAccount *>(running);
  runtime::end_launch(account, std::exchange(account.start, 0));
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
