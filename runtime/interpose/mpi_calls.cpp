// The MPI functions that the runtime stands in for, under their profiling names
// too, which tools and Fortran call.
//
// They are exported under a version that is not the default (versions.map). So
// a linker and dlsym pass over them, and a program links as it would without
// Apollo. But the loader gives them to every reference that has no version.
#include "heap/heap.hpp"
#include "interpose/mpi_buffers.hpp"
#include "support/messages.hpp"

#include <apollo/detail/interface.hpp>

#include <string>
#include <utility>

namespace apollo::runtime::mpi {
namespace {

template <std::size_t... Numbers>
int call(void *function, const Word *given,
         std::index_sequence<Numbers...> /*all*/) {
  return reinterpret_cast<int (*)(decltype(+given[Numbers])...)>(function)(
      given[Numbers]...);
}

void *find_function(const char *name) {
  void *function = find_symbol(name);
  if (function == nullptr)
    fail(std::string("the program calls ") + name + ", but no library has it");
  return function;
}

} // namespace

// Each has exactly its own parameters, as those on the stack are the caller's.
#define APOLLO_1(each) each(a)
#define APOLLO_2(each) APOLLO_1(each), each(b)
#define APOLLO_3(each) APOLLO_2(each), each(c)
#define APOLLO_4(each) APOLLO_3(each), each(d)
#define APOLLO_5(each) APOLLO_4(each), each(e)
#define APOLLO_6(each) APOLLO_5(each), each(f)
#define APOLLO_7(each) APOLLO_6(each), each(g)
#define APOLLO_8(each) APOLLO_7(each), each(h)
#define APOLLO_9(each) APOLLO_8(each), each(i)
#define APOLLO_10(each) APOLLO_9(each), each(j)
#define APOLLO_11(each) APOLLO_10(each), each(k)
#define APOLLO_12(each) APOLLO_11(each), each(l)
#define APOLLO_13(each) APOLLO_12(each), each(m)
#define APOLLO_PARAMETER(name) Word name
#define APOLLO_ARGUMENT(name) name

/// The rest is a call of mpi_buffers.hpp, up to the arguments that it is given.
#define APOLLO_SYMBOL(name, arity, ...)                                        \
  namespace {                                                                  \
  int forward_##name(const Word *given) {                                      \
    static void *const function = find_function(#name);                        \
    return call(function, given, std::make_index_sequence<arity>());           \
  }                                                                            \
  }                                                                            \
  extern "C" APOLLO_EXPORT int apollo_for_##name(                              \
      APOLLO_##arity(APOLLO_PARAMETER)) {                                      \
    const std::initializer_list<Word> given{APOLLO_##arity(APOLLO_ARGUMENT)};  \
    if (!heap::is_in_use())                                                    \
      return forward_##name(given.begin());                                    \
    const Forward forward = forward_##name;                                    \
    return __VA_ARGS__;                                                        \
  }                                                                            \
  asm(".symver apollo_for_" #name ", " #name "@APOLLO_MPI");
#define APOLLO_MPI(name, arity, ...)                                           \
  APOLLO_SYMBOL(MPI_##name, arity, __VA_ARGS__)                                \
  APOLLO_SYMBOL(PMPI_##name, arity, __VA_ARGS__)

#define APOLLO_BUFFERS(name, arity, letters, when)                             \
  APOLLO_MPI(                                                                  \
      name, arity,                                                             \
      call_with_buffers({letters, Completion::when, false}, given, forward))   \
  APOLLO_MPI(                                                                  \
      name##_c, arity,                                                         \
      call_with_buffers({letters, Completion::when, true}, given, forward))
#define APOLLO_BLOCKING(name, arity, letters)                                  \
  APOLLO_BUFFERS(name, arity, letters, on_return)
#define APOLLO_PAIR(name, arity, immediate, with_request, letters)             \
  APOLLO_BLOCKING(name, arity, letters)                                        \
  APOLLO_BUFFERS(immediate, with_request, letters, by_request)
#define APOLLO_FAMILY(name, arity, immediate, with_request, at_init, letters)  \
  APOLLO_PAIR(name, arity, immediate, with_request, letters)                   \
  APOLLO_BUFFERS(name##_init, at_init, letters, by_persistent_request)
#define APOLLO_DATATYPE(name, arity)                                           \
  APOLLO_MPI(name, arity, make_datatype(given, forward))                       \
  APOLLO_MPI(name##_c, arity, make_datatype(given, forward))

// NOLINTBEGIN(readability-identifier-naming)
APOLLO_MPI(Init, 2, initialise(given, forward))
APOLLO_MPI(Init_thread, 4, initialise(given, forward))

APOLLO_DATATYPE(Type_create_struct, 5)
APOLLO_DATATYPE(Type_create_hindexed, 5)
APOLLO_DATATYPE(Type_create_hindexed_block, 5)
APOLLO_DATATYPE(Type_create_hvector, 5)

APOLLO_MPI(Start, 1, start_requests(false, given, forward))
APOLLO_MPI(Startall, 2, start_requests(true, given, forward))
APOLLO_MPI(Request_free, 1, free_request(given, forward))
APOLLO_MPI(Wait, 2, complete_requests({false}, given, forward))
APOLLO_MPI(Test, 3, complete_requests({false, 1}, given, forward))
APOLLO_MPI(Waitall, 3, complete_requests({true}, given, forward))
APOLLO_MPI(Testall, 4, complete_requests({true, 2}, given, forward))
APOLLO_MPI(Waitany, 4, complete_requests({true, 0, 2}, given, forward))
APOLLO_MPI(Testany, 5, complete_requests({true, 3, 2}, given, forward))
APOLLO_MPI(Waitsome, 5, complete_requests({true, 0, 0, 2}, given, forward))
APOLLO_MPI(Testsome, 5, complete_requests({true, 0, 0, 2}, given, forward))

APOLLO_FAMILY(Send, 6, Isend, 7, 7, "rnt")
APOLLO_FAMILY(Bsend, 6, Ibsend, 7, 7, "rnt")
APOLLO_FAMILY(Rsend, 6, Irsend, 7, 7, "rnt")
APOLLO_FAMILY(Ssend, 6, Issend, 7, 7, "rnt")
APOLLO_FAMILY(Recv, 7, Irecv, 7, 7, "wnt")
APOLLO_PAIR(Mrecv, 5, Imrecv, 5, "wnt")
APOLLO_PAIR(Sendrecv, 12, Isendrecv, 12, "rnt..wnt")
APOLLO_PAIR(Sendrecv_replace, 9, Isendrecv_replace, 9, "wnt")
APOLLO_BLOCKING(Psend_init, 9, "K")
APOLLO_BLOCKING(Precv_init, 9, "K")
APOLLO_BLOCKING(Buffer_attach, 2, "K")

APOLLO_FAMILY(Bcast, 5, Ibcast, 6, 7, "wnt")
APOLLO_FAMILY(Reduce, 7, Ireduce, 8, 9, "rwnt")
APOLLO_FAMILY(Allreduce, 6, Iallreduce, 7, 8, "rwnt")
APOLLO_FAMILY(Scan, 6, Iscan, 7, 8, "rwnt")
APOLLO_FAMILY(Exscan, 6, Iexscan, 7, 8, "rwnt")
APOLLO_FAMILY(Reduce_scatter, 6, Ireduce_scatter, 7, 8, "RW")
APOLLO_FAMILY(Reduce_scatter_block, 6, Ireduce_scatter_block, 7, 8, "RW")
APOLLO_FAMILY(Gather, 8, Igather, 9, 10, "R..W")
APOLLO_FAMILY(Gatherv, 9, Igatherv, 10, 11, "R..W")
APOLLO_FAMILY(Scatter, 8, Iscatter, 9, 10, "R..W")
APOLLO_FAMILY(Scatterv, 9, Iscatterv, 10, 11, "R...W")
APOLLO_FAMILY(Allgather, 7, Iallgather, 8, 9, "R..W")
APOLLO_FAMILY(Allgatherv, 8, Iallgatherv, 9, 10, "R..W")
APOLLO_FAMILY(Alltoall, 7, Ialltoall, 8, 9, "R..W")
APOLLO_FAMILY(Alltoallv, 9, Ialltoallv, 10, 11, "R...W")
APOLLO_FAMILY(Alltoallw, 9, Ialltoallw, 10, 11, "R.a.W")
APOLLO_FAMILY(Neighbor_allgather, 7, Ineighbor_allgather, 8, 9, "R..W")
APOLLO_FAMILY(Neighbor_allgatherv, 8, Ineighbor_allgatherv, 9, 10, "R..W")
APOLLO_FAMILY(Neighbor_alltoall, 7, Ineighbor_alltoall, 8, 9, "R..W")
APOLLO_FAMILY(Neighbor_alltoallv, 9, Ineighbor_alltoallv, 10, 11, "R...W")
APOLLO_FAMILY(Neighbor_alltoallw, 9, Ineighbor_alltoallw, 10, 11, "R.a.W")

// An origin's buffer is in use until some later call on its window.
APOLLO_BLOCKING(Win_create, 6, "K")
APOLLO_BLOCKING(Win_attach, 3, ".K")
APOLLO_BLOCKING(Put, 8, "knt")
APOLLO_BLOCKING(Get, 8, "knt")
APOLLO_BLOCKING(Accumulate, 9, "knt")
APOLLO_BLOCKING(Get_accumulate, 12, "K..knt")
APOLLO_BLOCKING(Rput, 9, "knt")
APOLLO_BLOCKING(Rget, 9, "knt")
APOLLO_BLOCKING(Raccumulate, 10, "knt")
APOLLO_BLOCKING(Rget_accumulate, 13, "K..knt")
APOLLO_BLOCKING(Fetch_and_op, 7, "KK")
APOLLO_BLOCKING(Compare_and_swap, 7, "KKK")

APOLLO_PAIR(File_read, 5, File_iread, 5, ".wnt")
APOLLO_PAIR(File_read_all, 5, File_iread_all, 5, ".wnt")
APOLLO_PAIR(File_read_shared, 5, File_iread_shared, 5, ".wnt")
APOLLO_PAIR(File_read_at, 6, File_iread_at, 6, "..wnt")
APOLLO_PAIR(File_read_at_all, 6, File_iread_at_all, 6, "..wnt")
APOLLO_PAIR(File_write, 5, File_iwrite, 5, ".rnt")
APOLLO_PAIR(File_write_all, 5, File_iwrite_all, 5, ".rnt")
APOLLO_PAIR(File_write_shared, 5, File_iwrite_shared, 5, ".rnt")
APOLLO_PAIR(File_write_at, 6, File_iwrite_at, 6, "..rnt")
APOLLO_PAIR(File_write_at_all, 6, File_iwrite_at_all, 6, "..rnt")
APOLLO_BLOCKING(File_read_ordered, 5, ".wnt")
APOLLO_BLOCKING(File_write_ordered, 5, ".rnt")
APOLLO_BLOCKING(File_read_all_begin, 4, ".knt")
APOLLO_BLOCKING(File_read_ordered_begin, 4, ".knt")
APOLLO_BLOCKING(File_read_at_all_begin, 5, "..knt")
APOLLO_BLOCKING(File_write_all_begin, 4, ".knt")
APOLLO_BLOCKING(File_write_ordered_begin, 4, ".knt")
APOLLO_BLOCKING(File_write_at_all_begin, 5, "..knt")
// NOLINTEND(readability-identifier-naming)

} // namespace apollo::runtime::mpi
