#include "Footprint/Footprint.h"

namespace apollo {

bool leadsToTotal(unsigned Number, const std::vector<Input> &Inputs) {
  if (Inputs[Number].Leads == Input::Target::Total)
    return true;
  for (unsigned Child = Number + 1; Child < Inputs.size(); ++Child)
    if (Inputs[Child].Parent == Number && leadsToTotal(Child, Inputs))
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
