#include "mpi/tuning/policy.hpp"

#include "mpi/tuning/operation_planner.hpp"
#include "session/job_interface.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <mutex>
#include <set>
#include <sstream>

namespace apollo::mpi::detail {
namespace {

constexpr std::array operation_names{"halo",     "allreduce",  "reduce",
                                     "bcast",    "allgatherv", "alltoall",
                                     "alltoallv"};

void warn_once(const std::string &message) {
  struct Warned {
    std::mutex mutex;
    std::set<std::string> messages;
  };
  auto &warned = runtime::immortal<Warned>();
  const std::lock_guard lock(warned.mutex);
  if (warned.messages.insert(message).second)
    runtime::warn(message);
}

/// Runs one alternative for ever, or the usual one if that is not available.
class FixedPlanner final : public Planner {
public:
  FixedPlanner(const Subject &subject, std::size_t alternative)
      : subject(subject), alternative(alternative) {}

  Plan first() override { return settled_plan({alternative}, for_ever); }

  Plan next(const Outcome &) override {
    if (alternative == subject.usual)
      return {};
    warn_once(subject.operation + " runs " +
              subject.alternatives[subject.usual].name + ", as " +
              subject.alternatives[alternative].name + " is not available");
    alternative = subject.usual;
    return first();
  }

private:
  const Subject &subject;
  std::size_t alternative;
};

/// Saves between plans, so that what is learnt early is saved by a later check.
class SavingPlanner final : public Planner {
public:
  SavingPlanner(const Subject &subject, const Layout &layout,
                const runtime::Problem &problem)
      : planner(subject, recall(layout, subject, problem),
                [&subject, layout, problem](const Findings &findings) {
                  learn(layout, subject, problem, findings);
                }) {}

  Plan first() override { return planner.first(); }

  Plan next(const Outcome &outcome) override {
    Plan plan = planner.next(outcome);
    if (!plan.is_timed)
      apollo::detail::save_history_if_due();
    return plan;
  }

  const Findings &findings() const { return planner.findings(); }

private:
  OperationPlanner planner;
};

std::optional<std::size_t> forced_by_environment(const Subject &subject) {
  struct Variable {
    const char *text = std::getenv("APOLLO_MPI");
    std::map<std::string, std::string> forced =
        parse_forced(text != nullptr ? text : "");
  };
  const auto &forced = runtime::immortal<Variable>().forced;
  const auto entry = forced.find(subject.operation);
  if (entry == forced.end())
    return std::nullopt;
  const auto alternative = find_alternative(subject, entry->second);
  if (!alternative)
    warn_once("ignoring " + subject.operation +
              " in APOLLO_MPI: " + no_such_alternative(subject, entry->second));
  return alternative;
}

} // namespace

Policy policy_for(const Subject &subject, const Layout &layout,
                  const std::vector<double> &sizes) {
  const auto fixed = [&](std::size_t alternative) {
    return Policy{std::make_unique<FixedPlanner>(subject, alternative)};
  };
  if (const auto forced = subject.forced.empty()
                              ? forced_by_environment(subject)
                              : find_alternative(subject, subject.forced))
    return fixed(*forced);
  const runtime::Mode mode = runtime::settings().mode;
  if (mode == runtime::Mode::off)
    return fixed(subject.usual);
  const runtime::Problem problem = problem_of(subject, sizes);
  if (mode == runtime::Mode::model)
    return fixed(recall(layout, subject, problem).winner);

  auto planner = std::make_unique<SavingPlanner>(subject, layout, problem);
  const Findings *findings = &planner->findings();
  return {std::move(planner), findings};
}

std::optional<std::size_t> find_alternative(const Subject &subject,
                                            const std::string &name) {
  for (std::size_t i = 0; i < subject.alternatives.size(); ++i)
    if (subject.alternatives[i].name == name)
      return i;
  return std::nullopt;
}

std::string no_such_alternative(const Subject &subject,
                                const std::string &name) {
  std::string known;
  for (const Alternative &alternative : subject.alternatives)
    known += (known.empty() ? "" : ", ") + alternative.name;
  return "there is no implementation " + name + "; expected one of " + known;
}

std::map<std::string, std::string> parse_forced(const std::string &text) {
  std::string plain;
  for (const unsigned char letter : text)
    if (std::isspace(letter) == 0)
      plain += static_cast<char>(std::tolower(letter));

  std::map<std::string, std::string> forced;
  std::istringstream entries(plain);
  for (std::string entry; std::getline(entries, entry, ',');) {
    const std::size_t equals = entry.find('=');
    const std::string operation = entry.substr(0, equals);
    if (equals != std::string::npos &&
        std::count(operation_names.begin(), operation_names.end(), operation) !=
            0)
      forced[operation] = entry.substr(equals + 1);
    else if (!entry.empty())
      runtime::warn("ignoring " + entry +
                    " in APOLLO_MPI: expected OPERATION=IMPLEMENTATION, as in "
                    "allreduce=ring");
  }
  return forced;
}

} // namespace apollo::mpi::detail
