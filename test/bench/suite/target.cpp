// The two OpenMP target forms, and how they keep their arrays on the device.
#include "earliest.hpp"
#include "form.hpp"
#include "formulas.hpp"

#include <omp.h>

namespace suite {
namespace {

namespace all_teams {
#define WORKSHARE teams distribute parallel for
#include "target_loops.hpp"
#undef WORKSHARE
} // namespace all_teams

namespace one_team {
#define WORKSHARE parallel for
#include "target_loops.hpp"
#undef WORKSHARE
} // namespace one_team

class MappedStorage : public Storage {
public:
  MappedStorage(const Problem &largest, ArraySet arrays)
      : largest(largest), mapped(arrays) {
    for_each_array(largest, mapped, [](auto *data, int count) {
#pragma omp target enter data map(to : data[0 : count])
    });
  }

  ~MappedStorage() override {
    for_each_array(largest, mapped, [](auto *data, int count) {
#pragma omp target exit data map(release : data[0 : count])
    });
  }

  void to_host(const Problem &problem, ArraySet arrays) const override {
    for_each_output(problem, arrays, [](auto *data, int count) {
#pragma omp target update from(data[0 : count])
    });
  }

  void host_changed(const Problem &problem, ArraySet arrays) const override {
    for_each_output(problem, arrays, [](auto *data, int count) {
#pragma omp target update to(data[0 : count])
    });
  }

private:
  Problem largest;
  ArraySet mapped;
};

} // namespace

bool target_leaves_host() {
  if (omp_get_num_devices() == 0)
    return false;
  // Devices are counted even where OMP_TARGET_OFFLOAD disables them.
  bool has_left = false;
  // One region that is not parallel makes the GPU's link several times slower.
#pragma omp target parallel num_threads(1) map(from : has_left)
  has_left = omp_is_initial_device() == 0;
  return has_left;
}

Loops target_loops() { return all_teams::loops(); }
Loops target_one_team_loops() { return one_team::loops(); }

std::unique_ptr<Storage> store_mapped(const Problem &largest, ArraySet arrays) {
  return std::make_unique<MappedStorage>(largest, arrays);
}

} // namespace suite
