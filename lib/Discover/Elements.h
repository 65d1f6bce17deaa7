// Takes the type of an array's elements apart, so that the runtime can compare
// and print them.
#pragma once

#include "Support/ElementLayout.h"

#include "clang/AST/Type.h"

namespace apollo {

/// A type that is null or incomplete is taken as bytes.
ElementLayout layOutElement(clang::QualType Element,
                            clang::ASTContext &Context);

/// The one type that all pointers in an element point to, or null.
clang::QualType pointeeWithin(clang::QualType Element,
                              clang::ASTContext &Context);

} // namespace apollo
