#include "mpi/tuning/policy.hpp"

#include "mpi/tuning/operation_planner.hpp"
#include "support/immortal.hpp"
#include "support/locked.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <set>
#include <sstream>

namespace apollo::mpi::detail {
namespace {

constexpr std::array operation_names{"halo",     "allreduce",  "reduce",
                                     "bcast",    "allgatherv", "alltoall",
                                     "alltoallv"};

void warn_once(const std::string &message) {
  struct Warned : std::set<std::string> {};
  const runtime::Locked<Warned> warned;
  if (warned->insert(message).second)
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

std::unique_ptr<Planner> planner_for(const Subject &subject,
                                     const OperationHistory &history) {
  if (const auto forced = subject.forced.empty()
                              ? forced_by_environment(subject)
                              : find_alternative(subject, subject.forced))
    return std::make_unique<FixedPlanner>(subject, *forced);
  const runtime::Mode mode = runtime::settings().mode;
  if (mode == runtime::Mode::off)
    return std::make_unique<FixedPlanner>(subject, subject.usual);
  if (mode == runtime::Mode::model)
    return std::make_unique<FixedPlanner>(subject, history.recall().winner);
  return std::make_unique<OperationPlanner>(
      subject, history.recall(),
      [history](const Findings &findings) { history.learn(findings); });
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
