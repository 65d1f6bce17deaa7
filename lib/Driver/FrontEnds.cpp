#include "Driver/FrontEnds.h"

#include "FrontEnd/Forall/ForallFrontEnd.h"
#include "FrontEnd/OpenMP/OpenMPFrontEnd.h"
#include "FrontEnd/Raja/RajaFrontEnd.h"

namespace apollo {

FrontEnds createFrontEnds(const FrontEndOptions &Options) {
  FrontEnds All;
  All.push_back(createForallFrontEnd());
  All.push_back(createRajaFrontEnd(Options));
  All.push_back(createOpenMPFrontEnd(Options, All));
  return All;
}

Libraries librariesOf(const FrontEnds &All, clang::ASTContext &Context) {
  Libraries Known(Context);
  for (const auto &Each : All)
    if (const std::optional<Library> Own = Each->library())
      Known.add(*Own);
  return Known;
}

Consumers observersOf(const FrontEnds &All, Compile Which) {
  Consumers Observers;
  for (const auto &Each : All)
    if (auto Own = Each->observe(Which))
      Observers.push_back(std::move(Own));
  return Observers;
}

} // namespace apollo
