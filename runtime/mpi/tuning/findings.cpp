#include "mpi/tuning/findings.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::mpi::detail {
namespace {

using runtime::Problem;
using runtime::Record;

// In octaves. Libraries change their protocols at powers of two, so a
// prediction is not trusted from one of those to the next.
constexpr double farthest_prediction = 0.95;
constexpr double same_size = 0.1;

double octaves_apart(const Problem &one, const Problem &other) {
  if (!are_comparable(one, other))
    return HUGE_VAL;
  double most = 0;
  for (std::size_t i = 0; i < one.coordinates.size(); ++i)
    most = std::max(most, std::abs(one.coordinates[i] - other.coordinates[i]));
  return most;
}

Findings findings_in(const Subject &subject, const Record &record) {
  Findings findings = guess_findings(subject);
  const runtime::Timing *usual =
      record.timing_of(subject.alternatives[subject.usual].name);
  findings.cost = record.timing_of(record.winner)->cost;
  for (std::size_t i = 0; i < findings.entries.size(); ++i) {
    const std::string &name = subject.alternatives[i].name;
    Findings::Entry &entry = findings.entries[i];
    if (const runtime::Timing *timing = record.timing_of(name))
      entry = {timing->cost / findings.cost, true};
    else if (usual != nullptr)
      entry.ratio *= usual->cost / findings.cost;
    if (name == record.winner) {
      findings.winner = i;
      findings.is_trusted = true;
    }
  }
  return findings;
}

} // namespace

Findings guess_findings(const Subject &subject) {
  Findings findings;
  findings.winner = subject.usual;
  for (const Alternative &alternative : subject.alternatives)
    findings.entries.push_back(
        {alternative.guess / subject.alternatives[subject.usual].guess, false});
  return findings;
}

runtime::Batch Findings::rivals_below(double ratio) const {
  return runtime::all_where(entries.size(), [&](std::size_t i) {
    return i != winner && entries[i].is_measured && entries[i].ratio < ratio;
  });
}

Problem problem_of(const Subject &subject, const std::vector<double> &sizes) {
  Problem problem{subject.tag + (subject.is_overlapped ? " overlapped" : ""),
                  {}};
  // In steps that survive being stored as text.
  constexpr double steps = 1024;
  for (const double size : sizes)
    problem.coordinates.push_back(
        std::round(steps * std::log2(std::max(size, 1.0))) / steps);
  return problem;
}

Findings recall_findings(const Subject &subject, const Problem &problem,
                         const runtime::History &history) {
  const auto distance = [&](const Record *record) {
    return record != nullptr ? octaves_apart(problem, record->problem)
                             : HUGE_VAL;
  };
  const Record *nearest = nullptr;
  for (const Record &record : history.records())
    if (distance(&record) < distance(nearest))
      nearest = &record;
  if (nearest == nullptr)
    return guess_findings(subject);
  if (distance(nearest) <= same_size)
    return findings_in(subject, *nearest);

  for (const Record *voter : {history.predict_from_similar(problem),
                              history.predict_from_closest(problem)})
    if (voter != nullptr && distance(voter) <= farthest_prediction)
      return findings_in(subject, *voter);

  Findings hints = findings_in(subject, *nearest);
  hints.winner = subject.usual;
  hints.is_trusted = false;
  return hints;
}

Record record_of(const Subject &subject, Problem problem,
                 const Findings &findings) {
  Record record{
      std::move(problem), subject.alternatives[findings.winner].name, {}};
  for (std::size_t i = 0; i < findings.entries.size(); ++i)
    if (const auto [ratio, is_measured] = findings.entries[i];
        is_measured && std::isfinite(ratio))
      record.timings.push_back(
          {subject.alternatives[i].name, ratio * findings.cost, 1});
  return record;
}

} // namespace apollo::mpi::detail
