#include "mpi/tuning/operation_history.hpp"

#include "mpi/support/agreement.hpp"
#include "session/job_interface.hpp"
#include "support/locked.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace apollo::mpi::detail {
namespace {

/// Such as "Open MPI v4.1.4" or "MPICH Version: 4.0.2".
std::string library_name() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  std::string name = text.data();
  name.resize(std::min(name.size(), name.find_first_of(",\n")));
  std::replace(name.begin(), name.end(), '\t', ' ');
  return name;
}

/// Alternatives are stored by name, so adding one leaves the rest valid.
runtime::SubjectKey key_of(const Communicator &comm, const Subject &subject) {
  static const std::string library = library_name();
  std::array<char, MPI_MAX_PROCESSOR_NAME> node{};
  int length = 0;
  MPI_Get_processor_name(node.data(), &length);
  int on_first_node = node == broadcast_value(comm.handle(), node) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &on_first_node, 1, MPI_INT, MPI_SUM,
                comm.handle());
  return {"mpi " + subject.operation,
          "1|" + library + "|ranks=" + std::to_string(comm.size()) +
              "|per-node=" + std::to_string(on_first_node)};
}

/// The stored histories, with this run's records in the place of older ones.
struct Histories {
  runtime::History &history(const runtime::SubjectKey &key) {
    const auto [entry, is_new] = histories.try_emplace({key.id, key.version});
    if (is_new)
      entry->second = apollo::detail::load_history(key);
    return entry->second;
  }

  std::map<std::pair<std::string, std::string>, runtime::History> histories;
};

} // namespace

OperationHistory::OperationHistory(const Communicator &comm,
                                   const Subject &subject)
    : subject(subject), key(key_of(comm, subject)) {
  std::vector<double> greatest = subject.sizes;
  if (!greatest.empty())
    MPI_Allreduce(MPI_IN_PLACE, greatest.data(),
                  static_cast<int>(greatest.size()), MPI_DOUBLE, MPI_MAX,
                  comm.handle());
  problem = problem_of(subject, greatest);
}

Findings OperationHistory::recall() const {
  const runtime::Locked<Histories> all;
  return recall_findings(subject, problem, all->history(key));
}

void OperationHistory::learn(const Findings &findings) const {
  std::vector<runtime::Record> records{record_of(subject, problem, findings)};
  apollo::detail::remember_record(key, records.front());

  const runtime::Locked<Histories> all;
  runtime::History &history = all->history(key);
  for (const runtime::Record &other : history.records())
    if (!(other.problem == problem) &&
        records.size() < runtime::most_records_per_subject)
      records.push_back(other);
  history = runtime::History(std::move(records));
}

} // namespace apollo::mpi::detail
