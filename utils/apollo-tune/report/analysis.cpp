#include "report/analysis.hpp"

#include "report/choices.hpp"
#include "report/formatting.hpp"
#include "terminal/progress.hpp"
#include "train/kernel_tree.hpp"

#include <algorithm>
#include <tuple>

namespace apollo::tune {
namespace {

ShownTree tree_from(const runtime::Model &model,
                    const runtime::Subject &subject) {
  auto origin = ShownTree::Origin::general;
  for (const runtime::KernelTree &own : model.kernels) {
    if (own.kernel != subject.kernel)
      continue;
    if (own.body_hash == subject.body_hash)
      return {ShownTree::Origin::own, &own.tree};
    origin = ShownTree::Origin::general_for_stale;
  }
  return {origin, model.general ? &*model.general : nullptr};
}

runtime::Model fit_model(const Dataset &dataset) {
  Progress progress("Fitting trees", dataset.kernels.size());
  runtime::Model model;
  model.machine = dataset.machine;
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
                                            const Timings &timings) {
  std::map<unsigned, SizeFindings> sizes;
  for_each_group(timings, same_cell_and_variant, [&](auto first, auto last) {
    const Cell &cell = kernel.cells[first->cell];
    SizeFindings &size = sizes[cell.size_class];
    size.typical = std::max(1.0, cell.num_indices);
    for (auto timing = first; timing != last; ++timing) {
      const std::uint64_t elements = table.samples()[timing->row].num_indices;
      size.smallest = std::min(size.smallest, elements);
      size.largest = std::max(size.largest, elements);
      size.launches += timing->launches;
    }
    size.timings[kernel.variants[first->variant]] = {
        static_cast<std::size_t>(last - first),
        typical_seconds(times_of(first, last)) / size.typical};
  });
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
          0, kernel.id + (kernel.distinction.empty() ? "" : ", "));
}

void sort_by_time(std::vector<KernelFindings> &kernels) {
  std::sort(kernels.begin(), kernels.end(), [](const auto &a, const auto &b) {
    return a.seconds() != b.seconds()
               ? a.seconds() > b.seconds()
               : std::tie(a.location, a.id, a.distinction) <
                     std::tie(b.location, b.id, b.distinction);
  });
}

} // namespace

Findings analyse(const Dataset &dataset, std::optional<runtime::Model> model) {
  Findings findings;
  findings.is_fitted = !model;
  findings.model = std::make_unique<runtime::Model>(model ? std::move(*model)
                                                          : fit_model(dataset));
  findings.machine = dataset.machine;
  findings.runs = dataset.run_count;

  std::map<std::string, std::size_t> bodies;
  for (const Kernel &kernel : dataset.kernels)
    ++bodies[kernel.subject.kernel];
  findings.distinct_kernels = bodies.size();

  Progress progress("Comparing variants", dataset.kernels.size());
  for (const Kernel &kernel : dataset.kernels) {
    const runtime::Subject &subject = kernel.subject;
    const auto same_kind = [&](const Timing &a, const Timing &b) {
      return kernel.cells[a.cell].is_same_kind(kernel.cells[b.cell]);
    };
    for_each_group(kernel.timings, same_kind, [&](auto first, auto last) {
      const Timings timings(first, last);
      KernelFindings &found = findings.kernels.emplace_back();
      found.id = subject.kernel;
      found.location = subject.location;
      found.func = subject.func;
      found.default_variant = subject.default_variant;
      found.distinction = distinction_of(kernel, kernel.cells[first->cell],
                                         bodies[subject.kernel] > 1);
      found.samples = timings.size();
      found.sizes = find_sizes(dataset.table, kernel, timings);
      found.shown = tree_from(*findings.model, subject);
      if (findings.is_fitted)
        found.shown.origin = ShownTree::Origin::fitted;
      find_choices(dataset.table, kernel, timings, found);
    });
    findings.samples += kernel.timings.size();
    progress.advance();
  }
  disambiguate(findings.kernels);
  sort_by_time(findings.kernels);
  return findings;
}

} // namespace apollo::tune
