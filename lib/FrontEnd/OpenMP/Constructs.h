// Reads a `parallel for`, or a `parallel` region of loops, and writes the code
// that runs it by Apollo's plans. That is a copy, so this refuses whatever
// would mean something else in a copy. What the code does is judged later, on
// its IR.
#pragma once

#include "FrontEnd/OpenMP/Construct.h"
#include "FrontEnd/OpenMP/Reader.h"

namespace apollo {

/// Sets all of the result but the place of its edit. `Numbers` counts the
/// directives of the function.
Construct readConstruct(const clang::OMPExecutableDirective &Outermost,
                        Reader &In, unsigned &Numbers);

} // namespace apollo
