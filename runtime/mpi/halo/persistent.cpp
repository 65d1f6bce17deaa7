// Persistent requests. With datatypes they hold an array's address, so there is
// a set for each of the arrays that were used last.
//
// A set is made during a call, when the ranks cannot agree on anything. A rank
// to which MPI refuses one sends the same messages by Isend and Irecv.
#include "mpi/halo/transport.hpp"
#include "mpi/support/communicator.hpp"

#include <algorithm>
#include <list>
#include <utility>

namespace apollo::mpi::detail {
namespace {

constexpr std::size_t most_request_sets = 16;

struct RequestSet {
  RequestSet(const TransportParts &parts, HaloField field) : field(field) {
    const auto &[pattern, round, packing, window] = parts;
    const ReturningErrors returning(pattern.comm);
    MPI_Request request = MPI_REQUEST_NULL;
    for (const std::size_t index : round) {
      const Shift &shift = pattern.shifts[index];
      const int tag = static_cast<int>(index);
      if (shift.receives()) {
        const auto [address, count, type] = packing->incoming(field, index);
        if (MPI_Recv_init(address, count, type, shift.from, tag, pattern.comm,
                          &request) != MPI_SUCCESS)
          return;
        requests.push_back(request);
        shifts.push_back(index);
      }
    }
    receives = static_cast<int>(requests.size());
    for (const std::size_t index : round) {
      const Shift &shift = pattern.shifts[index];
      const int tag = static_cast<int>(index);
      if (shift.sends()) {
        const auto [address, count, type] = packing->outgoing(field, index);
        if (MPI_Send_init(address, count, type, shift.to, tag, pattern.comm,
                          &request) != MPI_SUCCESS)
          return;
        requests.push_back(request);
        shifts.push_back(index);
      }
    }
    is_complete = true;
  }
  RequestSet(const RequestSet &) = delete;
  RequestSet &operator=(const RequestSet &) = delete;
  ~RequestSet() {
    for (MPI_Request &request : requests)
      MPI_Request_free(&request);
  }

  HaloField field;
  std::vector<MPI_Request> requests; ///< The receives come first.
  std::vector<std::size_t> shifts;   ///< By request.
  int receives = 0;
  bool is_complete = false;
};

class PersistentRequests final : public Transport {
public:
  explicit PersistentRequests(TransportParts given)
      : parts(std::move(given)), plain(make_isend_irecv(parts)) {}

  void begin(HaloField field) override {
    RequestSet &set = bring_to_front(field);
    if (!set.is_complete)
      return plain->begin(field);
    for (int i = 0; i < static_cast<int>(set.requests.size()); ++i) {
      if (i >= set.receives)
        parts.packing->pack(field, set.shifts[i]);
      MPI_Start(&set.requests[i]);
    }
  }

  void finish(HaloField field) override {
    RequestSet &set = sets.front();
    if (!set.is_complete)
      return plain->finish(field);
    for (int left = set.receives; left > 0; --left) {
      int arrived = 0;
      MPI_Waitany(set.receives, set.requests.data(), &arrived,
                  MPI_STATUS_IGNORE);
      parts.packing->unpack(field, set.shifts[arrived]);
    }
    MPI_Waitall(static_cast<int>(set.requests.size()) - set.receives,
                set.requests.data() + set.receives, MPI_STATUSES_IGNORE);
  }

private:
  RequestSet &bring_to_front(HaloField field) {
    const auto found = std::find_if(sets.begin(), sets.end(), [&](auto &set) {
      return !parts.packing->is_in_place() ||
             (set.field.base == field.base && set.field.layout == field.layout);
    });
    if (found != sets.end())
      sets.splice(sets.begin(), sets, found);
    else
      sets.emplace_front(parts, field);
    if (sets.size() > most_request_sets)
      sets.pop_back();
    return sets.front();
  }

  TransportParts parts;
  std::unique_ptr<Transport> plain;
  std::list<RequestSet> sets;
};

} // namespace

std::unique_ptr<Transport> make_persistent(TransportParts parts) {
  return std::make_unique<PersistentRequests>(std::move(parts));
}

} // namespace apollo::mpi::detail
