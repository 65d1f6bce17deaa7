// Offsets and lengths beyond 2^31 bytes.
#include "mpi/collectives/names.hpp"
#include "mpi/support/world.hpp"

#include <apollo/mpi/collectives.hpp>

#include <sys/mman.h>

#include <cstdint>

namespace apollo::test {
namespace {

/// Successive words are `stride` apart. Only the pages used take memory.
class Words {
public:
  Words(std::int64_t count, std::int64_t stride)
      : stride(stride), size(count * stride * sizeof(std::int64_t)),
        memory(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    EXPECT_NE(memory, MAP_FAILED);
  }
  Words(const Words &) = delete;
  Words &operator=(const Words &) = delete;
  ~Words() { munmap(memory, size); }

  std::int64_t *data() const { return static_cast<std::int64_t *>(memory); }
  std::int64_t &operator[](std::int64_t i) const { return data()[i * stride]; }

private:
  std::int64_t stride;
  std::size_t size;
  void *memory;
};

/// Works on `count` words for each rank, and checks a sample of them.
class LargeCase {
public:
  LargeCase(int count, std::int64_t stride, MPI_Datatype type, MPI_Op sum)
      : count(count), stride(stride), type(type), sum(sum) {}

  void check_all() const {
    for (const std::string &name : allreduces)
      check_sum(mpi::Allreduce(count, type, sum, MPI_COMM_WORLD, name), true);
    for (const std::string name : {"library", "binomial", "chain_8k"}) {
      check_sum(mpi::Reduce(count, type, sum, 0, MPI_COMM_WORLD, name),
                world_rank() == 0);
      check_bcast(name);
    }
    const std::vector<int> counts(world_size(), count);
    std::vector<int> starts(world_size());
    for (int rank = 0; rank < world_size(); ++rank)
      starts[rank] = rank * count;
    for (const std::string &name :
         world_size() == 1 ? own(allgathers) : allgathers)
      check_blocks(mpi::Allgatherv(count, type, counts.data(), starts.data(),
                                   type, MPI_COMM_WORLD, name),
                   false);
    for (const std::string name : {"library", "linear", "xor_pairs"}) {
      check_blocks(
          mpi::Alltoall(count, type, count, type, MPI_COMM_WORLD, name), true);
      check_blocks(mpi::Alltoallv(counts.data(), starts.data(), type,
                                  counts.data(), starts.data(), type,
                                  MPI_COMM_WORLD, name),
                   true);
    }
  }

private:
  std::vector<std::int64_t> sample() const {
    std::vector<std::int64_t> indices;
    for (std::int64_t i = count - 1; i >= 0; i -= (count / 5000) + 1)
      indices.push_back(i);
    return indices;
  }

  void fill(const Words &words, std::int64_t first, int base) const {
    for (const std::int64_t i : sample())
      words[first + i] = i + base;
  }
  bool holds(const Words &words, std::int64_t first, int base,
             int slope = 1) const {
    const std::vector<std::int64_t> indices = sample();
    return std::all_of(indices.begin(), indices.end(), [&](std::int64_t i) {
      return words[first + i] == (slope * i) + base;
    });
  }

  template <class Plan> void check_sum(Plan plan, bool gets_result) const {
    const Words own(count, stride);
    const Words total(count, stride);
    fill(own, 0, world_rank() + 1);
    plan(own.data(), total.data());
    const int ranks = world_size();
    EXPECT_TRUE(!gets_result || holds(total, 0, ranks * (ranks + 1) / 2, ranks))
        << "sum by " << plan.choice().implementation;
  }

  void check_bcast(const std::string &name) const {
    const Words words(count, stride);
    fill(words, 0, world_rank() + 1);
    mpi::Bcast(count, type, 0, MPI_COMM_WORLD, name)(words.data());
    EXPECT_TRUE(holds(words, 0, 1)) << "bcast by " << name;
  }

  template <class Plan> void check_blocks(Plan plan, bool is_personal) const {
    const Words sent(std::int64_t{count} * world_size(), stride);
    const Words received(std::int64_t{count} * world_size(), stride);
    for (int peer = 0; peer < world_size(); ++peer)
      fill(sent, std::int64_t{count} * peer, (100 * peer) + world_rank() + 1);
    plan(sent.data(), received.data());
    for (int peer = 0; peer < world_size(); ++peer)
      EXPECT_TRUE(holds(received, std::int64_t{count} * peer,
                        (is_personal ? 100 * world_rank() : 0) + peer + 1))
          << "blocks by " << plan.choice().implementation;
  }

  int count;
  std::int64_t stride;
  MPI_Datatype type;
  MPI_Op sum;
};

TEST_F(Collectives, ElementsThatLieGigabytesApart) {
  constexpr std::int64_t stride = 1 << 27;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_INT64_T, 0, stride * sizeof(std::int64_t), &type);
  MPI_Type_commit(&type);
  MPI_Op sum = MPI_OP_NULL;
  MPI_Op_create(
      [](void *in, void *inout, int *count, MPI_Datatype *) {
        for (std::int64_t i = 0; i < *count * stride; i += stride)
          static_cast<std::int64_t *>(inout)[i] +=
              static_cast<std::int64_t *>(in)[i];
      },
      1, &sum);
  LargeCase(3, stride, type, sum).check_all();
  MPI_Op_free(&sum);
  MPI_Type_free(&type);
}

// For two ranks. It takes minutes, and 9 GB.
TEST_F(Collectives, DISABLED_MessagesOfOverTwoGigabytes) {
  LargeCase((1 << 28) + 1000, 1, MPI_INT64_T, MPI_SUM).check_all();
}

} // namespace
} // namespace apollo::test
