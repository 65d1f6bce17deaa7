// Takes the type of an array's elements apart, so that the runtime can compare
// and print them.
#pragma once

#include "Discover/Libraries.h"
#include "Support/ElementLayout.h"

#include "clang/AST/Type.h"

namespace apollo {

/// A type that is null or incomplete is taken as bytes.
ElementLayout layOutElement(clang::QualType Element, const Libraries &Known);

/// The one type that all pointers in an element point to, or null.
clang::QualType pointeeWithin(clang::QualType Element, const Libraries &Known);

} // namespace apollo
