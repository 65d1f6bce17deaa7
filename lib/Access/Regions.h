// Decides how what each pointer leads to reaches the device: as a private image
// of an object, or as a mapped array.
#pragma once

#include "Access/Escapes.h"
#include "Access/Sites.h"
#include "Normalise/Inputs.h"

namespace apollo {

/// Sets the targets of the inputs.
void classifyRegions(InputTable &Table, const std::vector<Site> &Sites,
                     const std::vector<Relation> &Relations);

/// The inputs that should have stayed ordinary reads: those that the kernel
/// overwrites, and elements of arrays that no closed form needs.
std::set<InputPath> findFalseInputs(const InputTable &Table,
                                    const std::vector<Site> &Sites);

/// Refuses the regions that cannot be rebuilt on a device.
void checkRegions(const InputTable &Table, const std::vector<Site> &Sites,
                  RefusalCollector &Out);

/// Leaves only sites in mapped arrays, and adds one for each input that is an
/// element of such an array.
void keepMappedSites(const InputTable &Table, TermPool &Terms,
                     std::vector<Site> &Sites);

} // namespace apollo
