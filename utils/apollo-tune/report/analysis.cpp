#include "report/analysis.hpp"

#include "report/formatting.hpp"
#include "terminal/progress.hpp"
#include "train/kernel_tree.hpp"

#include <algorithm>
#include <tuple>

namespace apollo::tune {
namespace {

/// The tree that `model` has for the kernel, if any, and a sentence about it.
std::pair<const runtime::Tree *, std::string_view>
tree_from(const runtime::Model &model, const runtime::Subject &subject) {
  bool has_changed = false;
  for (const runtime::KernelTree &own : model.kernels) {
    if (own.kernel == subject.kernel && own.body_hash == subject.body_hash)
      return {&own.tree, "The model's tree for this kernel."};
    has_changed |= own.kernel == subject.kernel;
  }
  if (model.general)
    return {&*model.general,
            has_changed
                ? "The model's general tree: this kernel's body has changed."
                : "The model's general tree: it has none for this kernel."};
  return {nullptr,
          has_changed
              ? "The model has no tree for this kernel, whose body has changed."
              : "The model has no tree for this kernel."};
}

runtime::Model fit_model(const Dataset &dataset) {
  Progress progress("Fitting trees", dataset.kernels.size());
  runtime::Model model{dataset.machine, {}, {}};
  for (const Kernel &kernel : dataset.kernels) {
    model.kernels.push_back(
        model_entry(kernel.subject,
                    fit_kernel(dataset.table, kernel, kernel.timings).tree));
    progress.advance();
  }
  return model;
}

std::map<unsigned, SizeFindings> find_sizes(const SampleTable &table,
                                            const Kernel &kernel,
                                            Group<const Timing> timings) {
  std::map<unsigned, SizeFindings> sizes;
  for (const auto group : groups_of(timings, same_cell_and_variant)) {
    const Cell &cell = kernel.cells[group[0].cell];
    SizeFindings &size = sizes[cell.size_class];
    size.typical = std::max(1.0, cell.num_indices);
    for (const Timing &timing : group) {
      const std::uint64_t elements = table.samples()[timing.row].num_indices;
      size.smallest = std::min(size.smallest, elements);
      size.largest = std::max(size.largest, elements);
      size.launches += timing.launches;
    }
    size.timings[kernel.variants[group[0].variant]] = {
        group.size(),
        typical_seconds(mapped(group, &Timing::nanoseconds)) / size.typical};
  }
  return sizes;
}

/// Names the ways in which a kernel's launches vary, as they are in `cell`.
std::string distinction_of(const Kernel &kernel, const Cell &cell,
                           bool has_other_bodies) {
  std::string text = has_other_bodies ? "body " + kernel.subject.body_hash : "";
  for (const auto trait : {&Cell::context, &Cell::index_type})
    if (!(cell.*trait).empty() &&
        std::any_of(
            kernel.cells.begin(), kernel.cells.end(),
            [&](const Cell &other) { return other.*trait != cell.*trait; }))
      text += (text.empty() ? "" : ", ") + cell.*trait;
  return text;
}

/// The instances of a template share a location, and so a title.
void disambiguate(std::vector<KernelFindings> &kernels) {
  std::map<std::string, std::size_t> uses;
  for (const KernelFindings &kernel : kernels)
    ++uses[kernel_title(kernel)];
  for (KernelFindings &kernel : kernels)
    if (uses[kernel_title(kernel)] > 1)
      kernel.distinction.insert(
          0, kernel.subject.kernel + (kernel.distinction.empty() ? "" : ", "));
}

void sort_by_time(std::vector<KernelFindings> &kernels) {
  std::sort(kernels.begin(), kernels.end(), [](const auto &a, const auto &b) {
    return std::tie(b.seconds, a.subject.location, a.subject.kernel,
                    a.distinction) < std::tie(a.seconds, b.subject.location,
                                              b.subject.kernel, b.distinction);
  });
}

} // namespace

Findings analyse(const Dataset &dataset, std::optional<runtime::Model> model) {
  Findings findings;
  findings.is_fitted = !model;
  findings.model = std::make_unique<runtime::Model>(model ? std::move(*model)
                                                          : fit_model(dataset));
  findings.machine = dataset.machine;

  std::map<std::string, std::size_t> bodies;
  for (const Kernel &kernel : dataset.kernels)
    ++bodies[kernel.subject.kernel];
  findings.contents = counted(bodies.size(), "kernel") + ", " +
                      counted(dataset.sample_count, "sample") + " from " +
                      counted(dataset.run_count, "run");

  Progress progress("Comparing variants", dataset.kernels.size());
  for (const Kernel &kernel : dataset.kernels) {
    for (const auto timings : groups_of(kernel.timings, kernel.same_kind())) {
      KernelFindings &found = findings.kernels.emplace_back();
      found.subject = kernel.subject;
      found.distinction = distinction_of(kernel, kernel.cells[timings[0].cell],
                                         bodies[kernel.subject.kernel] > 1);
      found.samples = timings.size();
      found.sizes = find_sizes(dataset.table, kernel, timings);
      std::tie(found.tree, found.tree_origin) =
          tree_from(*findings.model, kernel.subject);
      if (findings.is_fitted)
        found.tree_origin = "Fitted to these samples.";
      find_choices(dataset.table, kernel, timings, found, findings.totals);
    }
    progress.advance();
  }
  disambiguate(findings.kernels);
  sort_by_time(findings.kernels);
  return findings;
}

} // namespace apollo::tune
