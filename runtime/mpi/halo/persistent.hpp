// Persistent requests. With datatypes they hold an array's address, so there is
// a set for each of the arrays that were used last.
//
// A set is made during a call, when the ranks cannot agree on anything. A rank
// to which MPI refuses one sends the same messages by Isend and Irecv.
#pragma once

#include "mpi/halo/two_sided.hpp"

#include <algorithm>
#include <list>

namespace apollo::mpi::detail {

/// Takes a round of all shifts, and no MPI_Pack.
class PersistentRequests final : public PostedReceives<SendCall::isend> {
public:
  using PostedReceives::PostedReceives;

  void begin(HaloField field) override {
    RequestSet &set = bring_to_front(field);
    if (!set.is_complete)
      return PostedReceives::begin(field);
    MPI_Request *request = set.requests.data();
    for (std::size_t i = 0; i < receives.size(); ++i)
      MPI_Start(request++);
    for (const Shift &shift : sends) {
      packing->pack(field, shift.index);
      MPI_Start(request++);
    }
  }

  void finish(HaloField field) override {
    RequestSet &set = sets.front();
    if (!set.is_complete)
      return PostedReceives::finish(field);
    complete(set.requests.data(), field);
  }

private:
  static constexpr std::size_t max_sets = 16;

  struct RequestSet {
    explicit RequestSet(HaloField field) : field(field) {}
    RequestSet(const RequestSet &) = delete;
    RequestSet &operator=(const RequestSet &) = delete;
    ~RequestSet() {
      for (MPI_Request &request : requests)
        MPI_Request_free(&request);
    }

    HaloField field;
    std::vector<MPI_Request> requests; ///< The receives come first.
    bool is_complete = false;
  };

  /// Whether MPI has provided all of them.
  bool make_requests(RequestSet &set) const {
    const auto add = [&](auto init, HaloMessage message, int peer, int tag) {
      MPI_Request request = MPI_REQUEST_NULL;
      if (init(message.address, message.count, message.type, peer, tag, comm,
               &request) == MPI_SUCCESS)
        set.requests.push_back(request);
    };
    for (const Shift &shift : receives)
      add(MPI_Recv_init, packing->incoming(set.field, shift.index), shift.from,
          shift.index);
    for (const Shift &shift : sends)
      add(MPI_Send_init, packing->outgoing(set.field, shift.index), shift.to,
          shift.index);
    return set.requests.size() == receives.size() + sends.size();
  }

  RequestSet &bring_to_front(HaloField field) {
    const auto found = std::find_if(sets.begin(), sets.end(), [&](auto &set) {
      return !packing->is_in_place() ||
             (set.field.base == field.base && set.field.layout == field.layout);
    });
    if (found != sets.end()) {
      sets.splice(sets.begin(), sets, found);
      return *found;
    }
    RequestSet &set = sets.emplace_front(field);
    set.is_complete =
        with_errors_returned(comm, [&] { return make_requests(set); });
    if (sets.size() > max_sets)
      sets.pop_back();
    return set;
  }

  std::list<RequestSet> sets;
};

} // namespace apollo::mpi::detail
