#include "session/advisor.hpp"

#include "session/features.hpp"
#include "session/folder.hpp"
#include "store/text.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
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
  for (std::size_t i = 0; i < values.size(); ++i) {
    bindings.push_back(bind(tree.features()[i], values[i]));
    if (bindings.back().source == Source::application)
      application_bits |= feature_bit(i);
  }
}

Advisor::Binding Advisor::bind(const std::string &column, FeatureView &value) {
  for (const auto &[name, source] : {std::pair{"num_indices", Source::size},
                                     {"work", Source::work},
                                     {"stride", Source::stride},
                                     {"num_segments", Source::num_segments}})
    if (column == name)
      return {source};

  if (starts_with(column, "app.") || starts_with(column, "text.")) {
    if (const auto slot = feature_slot(column.substr(column.find('.') + 1))) {
      watch_feature(*slot);
      return {Source::application, *slot};
    }
  } else if (starts_with(column, "op.")) {
    value.number = tunable.subject.instruction(column);
  } else if (const auto found = tunable.constant_features.find(column);
             found != tunable.constant_features.end()) {
    value = view_of(found->second);
  }
  return {Source::constant};
}

Advisor::Answer Advisor::ask(const LaunchFeatures &run) {
  // The whole class gets one answer, whichever of its sizes comes first.
  const auto size = static_cast<double>(
      detail::smallest_in_class(detail::size_class(run.size)));
  std::uint64_t volatile_bits = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    switch (bindings[i].source) {
    case Source::constant:
      break;
    case Source::size:
      values[i].number = size;
      break;
    case Source::work:
      values[i].number = size * tunable.subject.instruction("op.func_size");
      break;
    case Source::stride:
    case Source::num_segments:
      values[i].number =
          bindings[i].source == Source::stride ? run.stride : run.num_segments;
      volatile_bits |= feature_bit(i);
      break;
    case Source::application:
      const FeatureReading reading = read_feature(bindings[i].slot);
      values[i] = reading.value;
      volatile_bits |= reading.is_volatile ? feature_bit(i) : 0;
      break;
    }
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
        std::none_of(advice.ranking.begin(), advice.ranking.end(),
                     [&](const Finding::Entry &known) {
                       return known.alternative == *alternative;
                     }))
      advice.ranking.push_back(
          {*alternative, choice.cost, trials_behind_a_model});
  }
  return advice;
}

} // namespace apollo::runtime
