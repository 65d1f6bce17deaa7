#include "mpi/collectives/grouping.hpp"

namespace apollo::mpi::detail::collectives {

int Grouping::middle_of(RankRun term) const {
  const int first = pairing.group_of(term.begin);
  const int last = pairing.group_of(term.end - 1);
  return first == last ? term.begin + 1
                       : pairing.leader_of((first + last + 1) / 2);
}

bool Grouping::is_term(RankRun run) const { return terms_of(run).size() == 1; }

std::vector<RankRun> Grouping::terms_of(RankRun run) const {
  std::vector<RankRun> terms;
  add_terms(run, whole, terms);
  return terms;
}

void Grouping::add_terms(RankRun run, RankRun term,
                         std::vector<RankRun> &terms) const {
  if (term.end <= run.begin || run.end <= term.begin)
    return;
  if (run.begin <= term.begin && term.end <= run.end)
    return terms.push_back(term);
  const int middle = middle_of(term);
  add_terms(run, {term.begin, middle}, terms);
  add_terms(run, {middle, term.end}, terms);
}

} // namespace apollo::mpi::detail::collectives
