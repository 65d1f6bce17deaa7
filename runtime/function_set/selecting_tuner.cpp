#include "function_set/set_tuner.hpp"

#include "support/settings.hpp"

#include <apollo/detail/routes.hpp>

namespace apollo::runtime {
namespace {

class SelectingTuner final : public SetTuner {
public:
  explicit SelectingTuner(Tunable tunable) : selector(std::move(tunable)) {}

  Pick pick(std::uint64_t size) override { return selector.pick({size}); }

  void record(const Pick &pick, std::uint64_t size, double seconds) override {
    selector.record(pick, {size}, seconds);
  }

  void withdraw(std::size_t alternative, std::uint64_t size) override {
    selector.withdraw(alternative, size);
  }

  std::optional<std::size_t> winner(std::uint64_t size) override {
    for (const Finding &finding : selector.findings())
      if (detail::size_class(finding.smallest) == detail::size_class(size))
        return finding.winner;
    if (settings().mode == Mode::model || settings().mode == Mode::off)
      return pick(size).alternative;
    return std::nullopt;
  }

private:
  Selector selector;
};

} // namespace

std::unique_ptr<SetTuner> make_selecting_tuner(Tunable tunable) {
  return std::make_unique<SelectingTuner>(std::move(tunable));
}

} // namespace apollo::runtime
