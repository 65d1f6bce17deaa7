#include "Analyse/Footprint.h"

namespace apollo {

bool leadsToTotal(unsigned Number, const std::vector<Input> &Inputs) {
  for (const Input &In : Inputs)
    if (In.Leads == Input::Target::Total)
      for (const Input *Step = &In; Step != nullptr;
           Step = Step->Parent ? &Inputs[*Step->Parent] : nullptr)
        if (Step == &Inputs[Number])
          return true;
  return false;
}

bool Footprint::hasOnlyBareReducers() const {
  constexpr std::uint64_t HandleSize = 16;
  for (unsigned Number = 1; Number < Inputs.size(); ++Number)
    if (leadsToTotal(Number, Inputs) &&
        (!CanCopyBody || Inputs[Number].ObjectSize > HandleSize))
      return false;
  return true;
}

} // namespace apollo
