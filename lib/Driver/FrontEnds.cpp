#include "Driver/FrontEnds.h"

#include "FrontEnd/Forall/ForallFrontEnd.h"
#include "FrontEnd/Raja/RajaFrontEnd.h"

namespace apollo {

FrontEnds createFrontEnds() {
  FrontEnds All;
  All.push_back(createForallFrontEnd());
  All.push_back(createRajaFrontEnd());
  return All;
}

Libraries librariesOf(const FrontEnds &All, clang::ASTContext &Context) {
  Libraries Known(Context);
  for (const auto &Each : All)
    if (const std::optional<Library> Own = Each->library())
      Known.add(*Own);
  return Known;
}

} // namespace apollo
