#include "mpi/collectives/operation.hpp"

#include <cstring>

namespace apollo::mpi::detail::collectives {

std::string type_error(const std::string &name, MPI_Datatype type) {
  return type == MPI_DATATYPE_NULL ? name + " is MPI_DATATYPE_NULL" : "";
}

std::string count_error(const std::string &name, int count) {
  return count < 0 ? name + " is " + std::to_string(count) : "";
}

void BufferLayout::set_result(Blocks blocks) {
  result = std::move(blocks);
  received = range_of(result);
  is_dense = received.size() == bytes_of(result);
}

Operation::Operation(const char *name, MPI_Comm original)
    : name(name), communicator(std::make_shared<Communicator>(original)) {
  require_same(comm, name, "the operation", name);
}

void Operation::check(std::initializer_list<std::string> errors) const {
  for (const std::string &error : errors)
    if (!error.empty())
      return raise_any_error(comm, name, error);
  raise_any_error(comm, name, "");
}

void Operation::check_root(int root) const {
  check({0 <= root && root < ranks
             ? ""
             : "root is " + std::to_string(root) + ", but the last rank is " +
                   std::to_string(ranks - 1)});
  require_same(comm, name, {{"root", root}});
}

std::vector<Algorithm> Operation::algorithms(const std::string &forced) const {
  std::vector<Algorithm> all = own_algorithms();
  if (is_library_safe && (library_gives_same_bits || forced == "library"))
    all.insert(all.begin(), {"library", nullptr});
  return all;
}

void Operation::copy_result(const void *from, void *to) const {
  const auto copy_bytes = [&](ByteRange range) {
    std::memcpy(displaced(to, range.begin), displaced(from, range.begin),
                range.size());
  };
  if (layout.is_dense)
    return copy_bytes(layout.received);
  for (const Block &block : layout.result) {
    const MPI_Datatype type = block.type->handle();
    if (block.type->has_gaps(block.count))
      MPI_Sendrecv(displaced(from, block.offset), block.count, type, rank, 0,
                   displaced(to, block.offset), block.count, type, rank, 0,
                   comm, MPI_STATUS_IGNORE);
    else
      copy_bytes(block.range());
  }
}

void Operation::avoid_library_if(bool holds_here) {
  is_library_safe = holds_everywhere(comm, is_library_safe && !holds_here);
}

} // namespace apollo::mpi::detail::collectives
