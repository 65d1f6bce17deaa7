// One rank lacks what an implementation needs, and all must do without it.
#include "mpi/halo/fault_injection.hpp"
#include "mpi/halo/mesh.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

namespace apollo::test {
namespace {

const std::string by_window = "fence_put-aao-datatype";
const std::string by_segment = "shared-aao-hand";

class Shortage : public testing::Test {
protected:
  using Halo = mpi::HaloExchange<double>;

  void SetUp() override {
    if (world_size() == 1 || world_size() > 3)
      GTEST_SKIP() << "one rank needs nothing, and many add nothing";
  }

  void expect_right(Halo &halo, int step) const {
    std::vector<double> array = mesh.before<double>(step);
    halo.exchange(array.data());
    EXPECT_TRUE(have_same_bytes(array, mesh.after<double>(step)))
        << halo.choice().implementation;
  }

  void expect_search_to_end() const {
    Halo halo(grid.comm, mesh.shape);
    for (int step = 0; !halo.choice().is_settled; ++step)
      expect_right(halo, step);
  }

  void expect_unavailable(const std::string &name) const {
    const int windows = open_windows();
    EXPECT_EQ(error_of([&] { Halo(grid.comm, mesh.shape, name); }),
              "apollo::mpi: halo: " + name + " is not available");
    EXPECT_EQ(open_windows(), windows);
  }

  /// The first rank of a node makes what the others open.
  template <class Limit>
  void expect_left_out_by_either_end(const std::string &name,
                                     Limit limit) const {
    for (const int limited : {0, world_size() - 1}) {
      ResourceLimits limits;
      if (world_rank() == limited)
        limit(limits);
      const ScopedLimits scoped(limits);
      expect_unavailable(name);
    }
  }

  Grid grid{{0}, {1}};
  Mesh mesh{grid, {{2}, {1}, 1000}};
};

TEST_F(Shortage, OfSharedSegments) {
  if (dlsym(RTLD_DEFAULT, "ucm_shmat") != nullptr)
    GTEST_SKIP() << "UCX takes over shmat, so the test cannot make it fail";
  expect_left_out_by_either_end(
      by_segment, [](ResourceLimits &limits) { limits.refuses_shared = true; });
}

TEST_F(Shortage, OfRoomForWindowFiles) {
  expect_left_out_by_either_end(by_window, [](ResourceLimits &limits) {
    limits.file_system_size = 1 << 20;
  });
}

TEST_F(Shortage, OfPagesBehindAWindow) {
  if (!can_prefault_pages())
    GTEST_SKIP() << "it takes Linux 5.14";
  expect_left_out_by_either_end(by_window, [](ResourceLimits &limits) {
    limits.gives_windows_without_pages = true;
  });
}

TEST_F(Shortage, OfFileDescriptorsOrFileSize) {
  for (const auto resource : {RLIMIT_NOFILE, RLIMIT_FSIZE})
    for (const int limited : {0, world_size() - 1}) {
      rlimit before{};
      getrlimit(resource, &before);
      // poll() refuses to watch more descriptors than the limit.
      const int lowest_free = dup(0);
      close(lowest_free);
      const rlimit low{static_cast<rlim_t>(lowest_free), before.rlim_max};
      setrlimit(resource, world_rank() == limited ? &low : &before);
      const std::string error =
          error_of([&] { Halo(grid.comm, mesh.shape, by_window); });
      setrlimit(resource, &before);
      EXPECT_EQ(error, "apollo::mpi: halo: " + by_window + " is not available");
    }
}

TEST_F(Shortage, OfRoomForManyFieldsTogether) {
  ResourceLimits limits;
  limits.file_system_size = 32 << 20;
  const ScopedLimits scoped(limits);
  const mpi::HaloShape large{{1}, {1}, 1 << 17};
  std::vector<Halo> fields;
  while (fields.size() < 20 &&
         error_of([&] { fields.emplace_back(grid.comm, large, by_window); }) ==
             "no error") {
  }
  EXPECT_FALSE(fields.empty());
  EXPECT_LE(window_bytes() * world_size(), limits.file_system_size / 2);
  expect_search_to_end();
}

TEST_F(Shortage, OfPersistentRequests) {
  for (const char *name : {"persistent-aao-hand", "persistent-aao-datatype"}) {
    ResourceLimits limits;
    limits.refuses_persistent_sends = world_rank() == 0;
    const ScopedLimits scoped(limits);
    Halo halo(grid.comm, mesh.shape, name);
    for (int step = 0; step < 3; ++step)
      expect_right(halo, step);
  }
}

#ifdef OPEN_MPI
// CMakeLists.txt runs it with a setting that names a missing folder.
TEST_F(Shortage, DISABLED_OfAFolderForWindowFiles) {
  expect_unavailable(by_window);
  expect_search_to_end();
}
#endif

} // namespace
} // namespace apollo::test
