#include "interpose/mpi_buffers.hpp"

#include "device/loader/loaded_objects.hpp"
#include "device/tracking.hpp"
#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "heap/page_guard.hpp"
#include "support/locked.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <string_view>
#include <vector>

namespace apollo::runtime::mpi {
namespace {

using heap::Intent;

struct Buffer {
  ByteRange bytes;
  Intent intent;
};
using Buffers = std::vector<Buffer>;
using Holds = std::vector<heap::Hold>;

struct Request {
  Buffers buffers;
  Holds holds;
  bool is_persistent;
  /// A handle may be given out again before its last user has looked here.
  std::uint64_t serial;
};
/// Operations that were complete at once may share a handle.
using Requests = std::multimap<Word, Request>;

std::atomic<std::uint64_t> latest_serial{0};
std::atomic<std::size_t> request_count{0};
/// Zero unless the library is known.
std::size_t handle_size = 0;
/// Some datatype may lead from its buffer to another block.
std::atomic<bool> has_far_datatypes{false};

template <class T> T *as(Word word) {
  return reinterpret_cast<T *>(to_pointer(word));
}

Word handle_at(Word array, std::size_t position = 0) {
  return handle_size == sizeof(Word) ? as<Word>(array)[position]
                                     : as<unsigned>(array)[position];
}

/// What `count` items reach, from the address zero.
std::pair<std::int64_t, std::int64_t> reach_of(Word type, std::int64_t count) {
  using Query = int(Word, std::int64_t *, std::int64_t *);
  static auto *const get_extent =
      reinterpret_cast<Query *>(find_symbol("PMPI_Type_get_extent"));
  static auto *const get_true_extent =
      reinterpret_cast<Query *>(find_symbol("PMPI_Type_get_true_extent"));
  std::int64_t first = 0;
  std::int64_t stride = 0;
  std::int64_t size = 0;
  get_extent(type, &first, &stride);
  get_true_extent(type, &first, &size);
  const std::int64_t last = (count - 1) * stride;
  return {first + std::min<std::int64_t>(last, 0),
          first + size + std::max<std::int64_t>(last, 0)};
}

ByteRange typed_bytes(const Signature &signature, const Word *given,
                      std::size_t buffer) {
  const std::size_t at = std::string_view(signature.letters).find('n', buffer);
  const std::int64_t count = signature.has_large_counts
                                 ? static_cast<std::int64_t>(given[at])
                                 : static_cast<int>(given[at]);
  if (count <= 0 ||
      (!has_far_datatypes && !heap::contains(to_pointer(given[buffer]))))
    return {};
  const auto [begin, end] = reach_of(given[at + 1], count);
  return {given[buffer] + begin, given[buffer] + end};
}

ByteRange block_around(Word address) {
  const auto blocks = heap::blocks_in({address, address + 1});
  return blocks.empty() ? ByteRange{} : blocks.front();
}

/// Those that are kept for good are seen to at once.
Buffers buffers_of(const Signature &signature, const Word *given) {
  const std::string_view letters = signature.letters;
  const bool takes_addresses = letters.find('a') != std::string_view::npos;
  // A network card registers even a send buffer for writing.
  const Intent for_sending =
      heap::sees_faults_of_kernel() ? Intent::read : Intent::write;
  Buffers found;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const char letter = letters[i];
    ByteRange bytes;
    if (letter == 'r' || letter == 'w' || letter == 'k')
      bytes = typed_bytes(signature, given, i);
    else if (letter == 'K')
      bytes = block_around(given[i]);
    else if (letter == 'R' || letter == 'W')
      bytes = has_far_datatypes || (takes_addresses && given[i] == 0)
                  ? heap::everything
                  : block_around(given[i]);
    if (letter == 'k' || letter == 'K')
      heap::keep_on_host(bytes);
    else if (bytes.overlaps(heap::used_pages()))
      found.push_back({bytes, letter == 'r' || letter == 'R' ? for_sending
                                                             : Intent::write});
  }
  return found;
}

Holds hold(const Buffers &buffers) {
  Holds holds;
  holds.reserve(buffers.size());
  for (const auto &[bytes, intent] : buffers)
    holds.emplace_back(bytes, intent);
  return holds;
}

std::vector<Word> handles_in(bool has_array, const Word *given) {
  std::vector<Word> handles(has_array ? std::max(static_cast<int>(given[0]), 0)
                                      : 1);
  for (std::size_t i = 0; i < handles.size(); ++i)
    handles[i] = handle_at(given[has_array ? 1 : 0], i);
  return handles;
}

/// Calls `visit` for each request of that handle, and erases it if that says
/// so.
template <class Visit> void visit_requests(Word handle, Visit visit) {
  const Locked<Requests> requests;
  for (auto [at, last] = requests->equal_range(handle); at != last;)
    at = visit(at->second) ? requests->erase(at) : std::next(at);
  request_count = requests->size();
}

std::vector<Word> completed_among(std::vector<Word> handles,
                                  const Outcome &outcome, const Word *given) {
  if (outcome.flag != 0 && *as<int>(given[outcome.flag]) == 0)
    return {};
  if (outcome.index == 0 && outcome.count == 0)
    return handles;
  // MPI_UNDEFINED is negative.
  const int count = outcome.count != 0 ? *as<int>(given[outcome.count]) : 1;
  const int *indices =
      as<int>(given[outcome.count != 0 ? outcome.count + 1 : outcome.index]);
  std::vector<Word> completed;
  for (int i = 0; i < count; ++i)
    if (static_cast<std::size_t>(indices[i]) < handles.size())
      completed.push_back(handles[indices[i]]);
  return completed;
}

} // namespace

void *find_symbol(const char *name) {
  if (void *found = dlsym(RTLD_NEXT, name))
    return found;
  for (const std::string &path : paths_of_loaded_objects())
    if (void *library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      void *found = dlsym(library, name);
      dlclose(library);
      if (found != nullptr)
        return found;
    }
  return nullptr;
}

int initialise(std::initializer_list<Word> arguments, Forward forward) {
  if (find_symbol("ompi_request_null") != nullptr)
    handle_size = sizeof(void *);
  else if (find_symbol("MPIR_Dup_fn") != nullptr)
    handle_size = sizeof(int);
  sees_mpi_calls = handle_size != 0;
  return forward(arguments.begin());
}

int call_with_buffers(const Signature &signature,
                      std::initializer_list<Word> arguments, Forward forward) {
  const Word *given = arguments.begin();
  if (!sees_mpi_calls)
    return forward(given);
  Request request{buffers_of(signature, given),
                  {},
                  signature.completion == Completion::by_persistent_request,
                  0};
  if (!request.is_persistent)
    request.holds = hold(request.buffers);
  const int status = forward(given);
  if (status != 0 || request.buffers.empty() ||
      signature.completion == Completion::on_return)
    return status;

  const Word handle = handle_at(arguments.end()[-1]);
  request.serial = ++latest_serial;
  const Locked<Requests> requests;
  requests->emplace(handle, std::move(request));
  request_count = requests->size();
  return status;
}

int start_requests(bool has_array, std::initializer_list<Word> arguments,
                   Forward forward) {
  if (request_count != 0)
    for (const Word handle : handles_in(has_array, arguments.begin()))
      visit_requests(handle, [](Request &request) {
        if (request.is_persistent)
          request.holds = hold(request.buffers);
        return false;
      });
  return forward(arguments.begin());
}

int complete_requests(const Outcome &outcome,
                      std::initializer_list<Word> arguments, Forward forward) {
  const Word *given = arguments.begin();
  if (request_count == 0)
    return forward(given);
  const std::uint64_t latest = latest_serial;
  std::vector<Word> handles = handles_in(outcome.has_array, given);
  const int status = forward(given);
  // After an error some may go on, so all stay held.
  if (status == 0)
    for (const Word handle :
         completed_among(std::move(handles), outcome, given))
      visit_requests(handle, [&](Request &request) {
        if (request.serial > latest)
          return false;
        request.holds.clear();
        return !request.is_persistent;
      });
  return status;
}

int free_request(std::initializer_list<Word> arguments, Forward forward) {
  // Nothing will tell when an active one is complete.
  if (request_count != 0)
    visit_requests(handle_at(*arguments.begin()), [](const Request &request) {
      if (!request.holds.empty())
        for (const Buffer &buffer : request.buffers)
          heap::keep_on_host(buffer.bytes);
      return true;
    });
  return forward(arguments.begin());
}

int make_datatype(std::initializer_list<Word> arguments, Forward forward) {
  const int status = forward(arguments.begin());
  if (status == 0 && sees_mpi_calls && !has_far_datatypes) {
    // A struct's members are near its address.
    constexpr auto near = static_cast<std::int64_t>(heap::smallest_block);
    const auto [begin, end] = reach_of(handle_at(arguments.end()[-1]), 1);
    if (begin < 0 || end > near)
      has_far_datatypes = true;
  }
  return status;
}

} // namespace apollo::runtime::mpi
