#include "session/advisor.hpp"

#include "session/folder.hpp"
#include "store/text.hpp"
#include "support/containers.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <apollo/detail/routes.hpp>

#include <atomic>

namespace apollo::runtime {
namespace {

/// How many trials a leaf's costs count for.
constexpr unsigned trials_behind_a_model = 2;

struct ModelFile {
  ModelFile() {
    const std::string &path = settings().model;
    if (path.empty()) {
      if (settings().mode == Mode::model)
        warn("APOLLO_MODE=model needs APOLLO_MODEL; tuning from scratch");
      return;
    }
    try {
      model = load_model(path);
    } catch (const std::exception &error) {
      warn(std::string("cannot use the model: ") + error.what() +
           "; tuning from scratch");
      return;
    }
    if (model->machine != this_machine())
      warn(path + ": the model was trained on " + excerpt(model->machine) +
           ", and this is " + excerpt(this_machine()) +
           "; its choices may be slow");
  }

  std::optional<LoadedModel> model;
  std::atomic<bool> has_warned_of_body{false};
};

/// The whole class gets one answer, whichever of its sizes comes first.
double size_of_class(const LaunchFeatures &run) {
  return static_cast<double>(
      detail::smallest_in_class(detail::size_class(run.size)));
}

} // namespace

ModelMatch match_in_model(const Subject &subject) {
  auto &file = immortal<ModelFile>();
  if (!file.model)
    return {nullptr, false, true};
  const LoadedModel::Match own =
      file.model->find(subject.kernel, subject.body_hash);
  if (own.tree != nullptr)
    return {own.tree, false, false};

  const Decider *general = file.model->general && !subject.instructions.empty()
                               ? &*file.model->general
                               : nullptr;
  if (own.body_changed && !file.has_warned_of_body.exchange(true))
    warn(settings().model + ": " + subject.location + " (" + subject.func +
         ") has changed since training; it and any other that has " +
         (general != nullptr ? "will use the general tree"
                             : "will be tuned from scratch"));
  return {general, true, own.body_changed && general == nullptr};
}

Advisor::Advisor(const Tunable &tunable, const Decider &tree)
    : tunable(tunable), tree(tree), values(tree.features().size()) {
  for (std::size_t column = 0; column < values.size(); ++column)
    if (Reader read = bind(column))
      readers.emplace_back(column, std::move(read));
}

Advisor::Reader Advisor::bind(std::size_t column) {
  const std::string &name = tree.features()[column];
  if (name == "num_indices" || name == "work")
    return [each = name == "work" ? tunable.subject.instruction("op.func_size")
                                  : 1](const LaunchFeatures &run) {
      return FeatureReading{{size_of_class(run) * each}, false};
    };
  if (name == "stride" || name == "num_segments")
    return [is_stride = name == "stride"](const LaunchFeatures &run) {
      return FeatureReading{{is_stride ? run.stride : run.num_segments}, true};
    };

  if (starts_with(name, "app.") || starts_with(name, "text.")) {
    if (const auto slot = feature_slot(name.substr(name.find('.') + 1))) {
      watch_feature(*slot);
      application_bits |= feature_bit(column);
      return
          [slot = *slot](const LaunchFeatures &) { return read_feature(slot); };
    }
  } else if (starts_with(name, "op.")) {
    values[column].number = tunable.subject.instruction(name);
  } else if (const auto found = tunable.constant_features.find(name);
             found != tunable.constant_features.end()) {
    values[column] = view_of(found->second);
  }
  return nullptr;
}

Advisor::Answer Advisor::ask(const LaunchFeatures &run) {
  std::uint64_t volatile_bits = 0;
  for (const auto &[column, read] : readers) {
    const FeatureReading reading = read(run);
    values[column] = reading.value;
    volatile_bits |= reading.is_volatile ? feature_bit(column) : 0;
  }

  const Decision decision = tree.decide(values.data());
  const std::pair key{decision.choices, decision.consulted};
  auto leaf = leaves.find(key);
  if (leaf == leaves.end())
    leaf = leaves.emplace(key, resolve(decision)).first;
  return {leaf->second, (decision.consulted & volatile_bits) != 0};
}

Advice Advisor::resolve(const Decision &decision) const {
  Advice advice;
  advice.reads_application = (decision.consulted & application_bits) != 0;
  for (const Choice &choice : decision) {
    const auto alternative = tunable.find(choice.variant);
    if (alternative &&
        !any_of(advice.ranking, [&](const Finding::Entry &known) {
          return known.alternative == *alternative;
        }))
      advice.ranking.push_back(
          {*alternative, choice.cost, trials_behind_a_model});
  }
  return advice;
}

} // namespace apollo::runtime
