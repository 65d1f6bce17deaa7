// How the Apollo forms keep their arrays on a device.
#include "form.hpp"

#include <apollo/resident.hpp>

#include <map>

namespace suite {
namespace {

class ResidentStorage : public Storage {
public:
  ResidentStorage(const Problem &largest, ArraySet arrays) {
    for_each_array(largest, arrays, [&](auto *data, int count) {
      residents.try_emplace(data, data, count);
    });
  }

  void to_host(const Problem &problem, ArraySet arrays) const override {
    for_each_output(problem, arrays,
                    [&](auto *data, int) { residents.at(data).to_host(); });
  }

  void host_changed(const Problem &problem, ArraySet arrays) const override {
    for_each_output(problem, arrays, [&](auto *data, int) {
      residents.at(data).host_changed();
    });
  }

private:
  std::map<const void *, apollo::Resident> residents;
};

} // namespace

std::unique_ptr<Storage> store_resident(const Problem &largest,
                                        ArraySet arrays) {
  return std::make_unique<ResidentStorage>(largest, arrays);
}

} // namespace suite
