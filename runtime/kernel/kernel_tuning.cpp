#include "kernel/kernel_tuning.hpp"

#include "device/loader/libomptarget.hpp"
#include "heap/heap.hpp"
#include "kernel/shared_threshold.hpp"
#include "profile/census.hpp"
#include "support/containers.hpp"
#include "support/settings.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

/// Samples and models tell fewer contexts apart than histories do.
struct ContextNames {
  const char *in_samples;
  const char *in_history;
};
constexpr std::array<ContextNames, context_count> context_names{{
    {"top_level", "top_level"},
    {"top_level", "top_level restrained"},
    {"in_parallel", "in_parallel"},
    {"resident", "resident"},
    {"resident", "resident"},
    {"resident", "resident on device"},
}};

Subject subject_of(const detail::KernelInfo &info,
                   const Capabilities &capabilities) {
  // A spreadsheet would take some hashes for numbers, without these letters.
  Subject subject{std::string("k") + info.loop_id,
                  std::string("b") + info.body_hash,
                  info.location,
                  info.func,
                  capabilities.usual().name(),
                  {}};
  for (std::size_t i = 0; i < info.feature_count; ++i)
    subject.instructions.emplace(std::string("op.") + info.features[i].name,
                                 info.features[i].value);
  return subject;
}

std::optional<Variant> forced_variant(const std::string &loop_id,
                                      const Capabilities &capabilities) {
  const auto wanted = pinned_variant(loop_id);
  return wanted ? std::optional(capabilities.nearest(*wanted)) : std::nullopt;
}

std::vector<Variant> variants_of(const Capabilities &capabilities,
                                 const std::optional<Variant> &forced) {
  std::vector<Variant> all = candidates(capabilities);
  if (forced && !contains(all, *forced))
    all.push_back(*forced);
  return all;
}

bool competes_in(Context context, VariantKind kind) {
  if (context == Context::restrained)
    return kind != VariantKind::omp && competes_in(Context::top_level, kind);
  // On a node with no device, a trial would only cost a warning. With a
  // tracked heap, a Placement picks the side of every launch.
  if (kind == VariantKind::offload && context == Context::top_level)
    return !heap::is_in_use() &&
           (settings().offload_is_mandatory || has_devices());
  if (context == Context::in_parallel)
    return kind == VariantKind::seq || kind == VariantKind::simd;
  if (context == Context::resident_on_host)
    return kind != VariantKind::offload;
  return context != Context::resident_on_device || kind == VariantKind::offload;
}

} // namespace

KernelTuning::KernelTuning(const detail::KernelInfo &info,
                           const Capabilities &capabilities)
    : loop_id(info.loop_id), subject(subject_of(info, capabilities)),
      label(subject.func + "@" +
            subject.location.substr(subject.location.rfind('/') + 1)),
      capabilities(capabilities), forced(forced_variant(loop_id, capabilities)),
      variants(variants_of(capabilities, forced)),
      earlier_threshold_trials(threading_threshold().trials()) {}

bool KernelTuning::is_fixed() const {
  return forced || settings().mode == Mode::off;
}

TuningContext &KernelTuning::tuning_context(detail::SegmentKind kind,
                                            Context context) {
  auto &known = contexts[static_cast<std::size_t>(kind)]
                        [static_cast<std::size_t>(context)];
  if (TuningContext *made = known)
    return *made;
  const std::lock_guard lock(mutex);
  if (known == nullptr)
    known = owned.emplace_back(make_context(kind, context)).get();
  return *known;
}

const TuningContext *KernelTuning::find(detail::SegmentKind kind,
                                        Context context) const {
  return contexts[static_cast<std::size_t>(kind)]
                 [static_cast<std::size_t>(context)];
}

std::uint8_t KernelTuning::destination_of(std::uint8_t place) const {
  const Variant &variant = variants[place];
  if (variant.kind == VariantKind::seq)
    return detail::to_seq;
  if (variant.kind == VariantKind::simd && variant.code == Code::lanes)
    return detail::to_simd + static_cast<std::uint8_t>(variant.isa);
  return detail::to_runtime + place;
}

Variant KernelTuning::variant_at(std::uint8_t destination) const {
  if (destination >= detail::to_runtime)
    return variants[destination - detail::to_runtime];
  if (destination == detail::to_seq)
    return {VariantKind::seq};
  return {VariantKind::simd, static_cast<Isa>(destination - detail::to_simd)};
}

std::unique_ptr<TuningContext>
KernelTuning::make_context(detail::SegmentKind kind, Context context) const {
  const char *index_type = index_type_names[static_cast<std::size_t>(kind)];
  const ContextNames &names = context_names[static_cast<std::size_t>(context)];
  Tunable tunable;
  tunable.subject = subject;
  tunable.seconds_per_item = guess_seconds_per_item(capabilities);
  tunable.constant_features = {{"index_type", index_type},
                               {"context", names.in_samples}};
  tunable.tag = std::string(index_type) + " " + names.in_history;

  Capabilities in_context = capabilities;
  in_context.has_gathers |= kind != detail::SegmentKind::range;
  std::vector<std::uint8_t> places;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const Variant &variant = variants[i];
    if (!is_fixed() && !competes_in(context, variant.kind))
      continue;
    if (variant == capabilities.usual())
      tunable.usual = places.size();
    if (variant == forced)
      tunable.forced = places.size();
    places.push_back(static_cast<std::uint8_t>(i));
    tunable.alternatives.push_back(
        {variant.name(), cost_model_for(variant, in_context)});
    if (context == Context::resident_on_device)
      tunable.alternatives.back().model.per_item = 0;
  }
  // A model may name vectors that this kernel or this CPU lacks.
  tunable.stand_in = [this, places](std::string_view name) {
    std::optional<std::size_t> found;
    if (const auto wanted = Variant::parse(name))
      for (std::size_t i = 0; i < places.size(); ++i)
        if (variants[places[i]].kind == wanted->kind &&
            variants[places[i]] == capabilities.nearest(*wanted))
          found = i;
    return found;
  };

  return std::make_unique<TuningContext>(std::move(tunable), std::move(places));
}

Placement &KernelTuning::placement(const detail::Segment &segment,
                                   std::uint64_t trips) {
  Placed &placed = placements
                       .try_emplace({segment.kind, detail::size_class(trips)},
                                    Placed{trips, trips, {}})
                       .first->second;
  placed.smallest = std::min(placed.smallest, trips);
  placed.largest = std::max(placed.largest, trips);
  return placed.placement;
}

} // namespace apollo::runtime
