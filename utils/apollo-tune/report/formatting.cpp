#include "report/formatting.hpp"

#include "terminal/table.hpp"

#include <cmath>

namespace apollo::tune {

std::string counted(std::size_t count, const std::string &noun) {
  return count_text(static_cast<double>(count)) + ' ' + noun +
         (count == 1 ? "" : "s");
}

std::string share_text(double share) {
  if (share > 0 && share < 0.01)
    return "<1%";
  if (share > 0.99 && share < 1)
    return ">99%";
  return formatted("%.0f%%", 100 * share);
}

std::string ratio_text(double ratio) {
  return (ratio < 9.995 ? formatted("%.2f", ratio)
                        : runtime::three_digits(ratio)) +
         "×";
}

std::string kernel_title(const KernelFindings &kernel) {
  std::string title =
      kernel.subject.location.substr(kernel.subject.location.rfind('/') + 1);
  if (title.empty())
    title = kernel.subject.func.empty() ? kernel.subject.kernel
                                        : kernel.subject.func;
  title = shortened(title, 40);
  if (!kernel.distinction.empty())
    title += " (" + shortened(kernel.distinction, 60) + ")";
  return title;
}

std::string time_text(const Choices &choices) {
  return choices.seconds > 0 ? duration_text(choices.seconds) : "unknown";
}

std::string saved_text(const Choices &choices) {
  return choices.compared > 0 ? duration_text(choices.saved_seconds())
                              : "unknown";
}

std::string speedup_text(const Choices &choices) {
  return choices.compared > 0
             ? ratio_text(choices.default_seconds / choices.chosen_seconds)
             : "-";
}

std::string coverage_text(const Choices &choices) {
  return share_text(choices.compared > 0 ? choices.compared / choices.launches
                                         : 0);
}

std::string saving_sentence(const Choices &choices, ChoiceKind kind,
                            const std::string &baseline) {
  if (choices.compared == 0)
    return "The time saved is unknown: at no size were both the choice and " +
           baseline + " measured enough.";
  const bool is_loss = choices.saved_seconds() < 0;
  std::string sentence;
  if (kind == ChoiceKind::predicted)
    sentence = is_loss ? "The model would lose" : "The model would save";
  else
    sentence = is_loss ? "Tuning lost" : "Tuning saved";
  if (choices.saved_seconds() == 0)
    sentence += " nothing against " + baseline + ".";
  else
    sentence += " an estimated " +
                duration_text(std::abs(choices.saved_seconds())) + " against " +
                baseline + ": " + duration_text(choices.chosen_seconds) +
                " instead of " + duration_text(choices.default_seconds) + ".";
  if (choices.compared < choices.launches)
    sentence += " That covers " + coverage_text(choices) +
                " of the launches; the rest have no measurements to compare.";
  return sentence;
}

const char *choices_heading(ChoiceKind kind) {
  return kind == ChoiceKind::predicted
             ? "Recording runs: what the model would choose"
             : "Tuning runs: what was chosen";
}

std::string method_note(const Findings &findings) {
  std::string note =
      "Times are estimates, from the typical time of each variant "
      "in each size class. A launch is compared only if the default variant "
      "was measured at least twice in its class.";
  if (findings.is_fitted && findings.totals.count(ChoiceKind::predicted) != 0)
    note += " The model was fitted to these same samples, so it may save less "
            "in another run.";
  if (findings.model->machine != findings.machine)
    note += " The model was trained on another machine: " +
            shortened(findings.model->machine, 80) + ".";
  return note;
}

} // namespace apollo::tune
