// Holds the buffers of an MPI call until it is complete. Other processes and
// network cards reach them without a fault.
//
// The runtime links no MPI, and the libraries' types differ. But each argument
// is an integer or a pointer, and so is passed on as a word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace apollo::runtime::mpi {

using Word = std::uintptr_t;
/// Runs the library's function with the arguments.
using Forward = int (*)(const Word *arguments);

enum class Completion : std::uint8_t {
  on_return,
  /// Its last argument gets a request.
  by_request,
  /// The same, but the request must be started, and may be again.
  by_persistent_request,
};

/// A letter for each argument, up to the last that matters:
///
///   r w k   a buffer that is read, written, or kept on the host for good
///   n t     the count and the datatype of the buffers before them
///   R W K   the same, but of an unknown size, so that it is its whole block
///   a       displacements that are addresses, if the buffer is MPI_BOTTOM
struct Signature {
  const char *letters;
  Completion completion;
  /// Counts are MPI_Count, not int.
  bool has_large_counts;
};

int call_with_buffers(const Signature &signature,
                      std::initializer_list<Word> arguments, Forward forward);

/// Which arguments of a call that completes requests say which ones it did.
/// Zero stands for none, as the first argument is a count or the only request.
struct Outcome {
  bool has_array;
  std::size_t flag = 0;
  std::size_t index = 0;
  /// The indices follow it.
  std::size_t count = 0;
};

int complete_requests(const Outcome &outcome,
                      std::initializer_list<Word> arguments, Forward forward);
int start_requests(bool has_array, std::initializer_list<Word> arguments,
                   Forward forward);
int free_request(std::initializer_list<Word> arguments, Forward forward);
/// For a datatype with displacements in bytes, which is the last argument.
int make_datatype(std::initializer_list<Word> arguments, Forward forward);
int initialise(std::initializer_list<Word> arguments, Forward forward);

/// In the MPI library, even if only a plugin has loaded that. Null if none.
void *find_symbol(const char *name);

} // namespace apollo::runtime::mpi
